export const COMMAND_GROUPS = [
  'Trace',
  'Debugger',
  'App',
  'Go to',
  'Playback',
  'Timeline',
  'Tour',
] as const;

export interface Command {
  title: string;
  group: (typeof COMMAND_GROUPS)[number];
  /** Such as `Mod+Shift+P`, `F5`, `Space` or `?`. `Mod` is ⌘ on macOS and Ctrl elsewhere. */
  keys?: readonly string[];
  /** Replaces `keys` on macOS. */
  macKeys?: readonly string[];
  /** A field with text in it has a use of its own for this command's chord, and keeps it. */
  yieldsToFields?: boolean;
  /** Left out of the palette, where it would make no sense. */
  keysOnly?: boolean;
}

/**
 * Every command, for the keyboard, the palette, the list of keys and the native menus. A command
 * applies while a component gives it an action with `useCommands`. Of several that share a key,
 * the first that applies is run.
 */
const CATALOGUE = {
  'tour.next': { title: 'Next stop', group: 'Tour', keys: ['ArrowRight'], keysOnly: true },
  'tour.back': { title: 'Previous stop', group: 'Tour', keys: ['ArrowLeft'], keysOnly: true },
  'tour.end': { title: 'End the tour', group: 'Tour', keys: ['Escape'] },

  'run.new': { title: 'New run', group: 'App' },
  'trace.import': { title: 'Import trace files', group: 'App' },
  'samples.open': { title: 'Open the samples', group: 'App' },
  'tour.start': { title: 'Take the tour', group: 'App' },
  'trial.start': { title: 'Start the trial', group: 'App' },
  'agent.new': { title: 'New agent', group: 'App' },
  'agent.save': { title: 'Save the agent', group: 'App', keys: ['Mod+S'] },
  'app.palette': {
    title: 'Command palette',
    group: 'App',
    keys: ['Mod+K', 'Mod+Shift+P'],
    keysOnly: true,
  },
  'app.search': { title: 'Search the list', group: 'App', keys: ['Mod+F'] },
  'app.nextPane': { title: 'Next pane', group: 'App', keys: ['F6'], keysOnly: true },
  'app.previousPane': { title: 'Previous pane', group: 'App', keys: ['Shift+F6'], keysOnly: true },
  'app.undo': { title: 'Undo the delete', group: 'App', keys: ['Mod+Z'], yieldsToFields: true },
  'app.back': { title: 'Back', group: 'App', keys: ['Alt+ArrowLeft'], macKeys: ['Mod+['] },
  'app.forward': { title: 'Forward', group: 'App', keys: ['Alt+ArrowRight'], macKeys: ['Mod+]'] },
  'app.shortcuts': { title: 'Keyboard shortcuts', group: 'App', keys: ['?'] },
  'theme.light': { title: 'Use the light theme', group: 'App' },
  'theme.dark': { title: 'Use the dark theme', group: 'App' },
  'theme.system': { title: "Use the system's theme", group: 'App' },

  'go.traces': { title: 'Traces', group: 'Go to' },
  'go.tools': { title: 'Tools', group: 'Go to' },
  'go.servers': { title: 'Servers', group: 'Go to' },
  'go.trials': { title: 'Trials', group: 'Go to' },
  'go.tests': { title: 'Tests', group: 'Go to' },
  'go.agents': { title: 'Agents', group: 'Go to' },
  'go.connect': { title: 'Connect', group: 'Go to' },

  'trace.rerun': { title: 'Run again', group: 'Trace' },
  'trace.export': { title: 'Export the trace', group: 'Trace' },
  'trace.rename': { title: 'Rename the trace', group: 'Trace' },
  'trace.note': { title: 'Edit the note', group: 'Trace', keys: ['N'] },
  'trace.tag': { title: 'Add a tag', group: 'Trace', keys: ['T'] },
  'trace.copyId': { title: "Copy the trace's id", group: 'Trace' },
  'trace.delete': { title: 'Delete the trace', group: 'Trace' },
  'view.graph': { title: 'Show the graph', group: 'Trace', keys: ['1'] },
  'view.conversation': { title: 'Show the conversation', group: 'Trace', keys: ['2'] },
  'view.compare': { title: 'Compare with another trace', group: 'Trace', keys: ['3'] },
  'view.findings': { title: 'Show the findings', group: 'Trace', keys: ['4'] },
  'view.tokens': { title: 'Show the tokens', group: 'Trace', keys: ['5'] },
  'step.clear': { title: 'Clear the selection', group: 'Trace', keys: ['Escape'] },

  'playback.toggle': { title: 'Play or pause', group: 'Playback', keys: ['Space'] },
  'playback.back': { title: 'Step back', group: 'Playback', keys: ['ArrowLeft'] },
  'playback.forward': { title: 'Step forward', group: 'Playback', keys: ['ArrowRight'] },
  'playback.start': { title: 'Go to the start', group: 'Playback', keys: ['Home'] },
  'playback.end': { title: 'Go to the end', group: 'Playback', keys: ['End'] },
  'step.previous': { title: 'Select the step before', group: 'Playback', keys: ['ArrowUp'] },
  'step.next': { title: 'Select the step after', group: 'Playback', keys: ['ArrowDown'] },
  'step.fold': { title: 'Fold or unfold the step', group: 'Playback', keys: ['E'] },

  'timeline.zoomIn': { title: 'Zoom in', group: 'Timeline', keys: ['W'] },
  'timeline.zoomOut': { title: 'Zoom out', group: 'Timeline', keys: ['S'] },
  'timeline.panLeft': { title: 'Pan left', group: 'Timeline', keys: ['A'], keysOnly: true },
  'timeline.panRight': { title: 'Pan right', group: 'Timeline', keys: ['D'], keysOnly: true },
  'timeline.fitStep': { title: 'Centre, then fit the step', group: 'Timeline', keys: ['F'] },
  'timeline.fitAll': { title: 'Fit everything', group: 'Timeline', keys: ['0'] },

  'run.continue': { title: 'Continue', group: 'Debugger', keys: ['F5', 'F8'] },
  'run.pause': { title: 'Pause the run', group: 'Debugger', keys: ['F5', 'F8'] },
  'run.nextModel': { title: 'Go to the next model call', group: 'Debugger', keys: ['F10'] },
  'run.step': { title: 'Step', group: 'Debugger', keys: ['F11'] },
  'run.stop': { title: 'Stop the run', group: 'Debugger', keys: ['Shift+F5'] },
  'breakpoint.toggle': { title: 'Toggle a breakpoint', group: 'Debugger', keys: ['F9'] },
} satisfies Record<string, Command>;

export type CommandId = keyof typeof CATALOGUE;

export const COMMANDS: Readonly<Record<CommandId, Command>> = CATALOGUE;

export const isCommandId = (id: string): id is CommandId => Object.hasOwn(COMMANDS, id);

export const COMMAND_IDS: readonly CommandId[] = Object.keys(COMMANDS).filter(isCommandId);
