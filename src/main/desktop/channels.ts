/** Everything that passes between the preload and the main process. */
export const CHANNELS = {
  request: 'loopscope:request',
  chooseAgentFile: 'loopscope:choose-agent-file',
  chooseTraceFiles: 'loopscope:choose-trace-files',
  importFile: 'loopscope:import-file',
  importProgress: 'loopscope:import-progress',
  stopImport: 'loopscope:stop-import',
  openLink: 'loopscope:open-link',
  loadSettings: 'loopscope:load-settings',
  saveSettings: 'loopscope:save-settings',
} as const;
