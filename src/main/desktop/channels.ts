/** Everything that passes between the preload and the main process. */
export const CHANNELS = {
  chooseAgentFile: 'loopscope:choose-agent-file',
  openLink: 'loopscope:open-link',
  menuCommand: 'loopscope:menu-command',
} as const;
