import { basename, dirname } from 'node:path';
import { Menu, type MenuItemConstructorOptions as Item, shell as system } from 'electron';
import type { MenuCommand } from '../../shared/api/desktop-bridge.ts';
import { dataFolder } from '../data-folder.ts';
import { askPage, type Shell } from './shell.ts';
import type { TraceFiles } from './trace-files.ts';

const isMac = process.platform === 'darwin';
const SEPARATOR: Item = { type: 'separator' };
const PAGES = [
  ['go.traces', 'Traces'],
  ['go.tools', 'Tools'],
  ['go.servers', 'Servers'],
  ['go.trials', 'Trials'],
  ['go.tests', 'Tests'],
  ['go.agents', 'Agents'],
  ['go.connect', 'Connect'],
] as const;

function recentItems(files: TraceFiles): Item[] {
  const { recent } = files;
  const items = recent.map((path): Item => {
    // One ampersand would mark the item's access key.
    const label = `${basename(path)} (${dirname(path)})`.replaceAll('&', '&&');
    return { label, click: () => files.open([path]) };
  });
  const clear: Item = {
    id: 'recent.clear',
    label: 'Clear Recent Files',
    enabled: recent.length > 0,
    click: () => files.clearRecent(),
  };
  return items.length > 0 ? [...items, SEPARATOR, clear] : [clear];
}

/** The page sees a key first, so one that it also handles does not run its command twice. */
export function installMenu(shell: Shell, files: TraceFiles): void {
  const command = (id: MenuCommand, label: string, accelerator?: string): Item => ({
    id,
    label,
    accelerator,
    click: () => askPage(shell, { type: 'command', id }),
  });
  const file: Item[] = [
    command('run.new', 'New Run', 'CmdOrCtrl+N'),
    command('agent.new', 'New Agent'),
    SEPARATOR,
    { id: 'open', label: 'Open…', accelerator: 'CmdOrCtrl+O', click: () => void files.choose() },
    { id: 'recent', label: 'Open Recent', submenu: recentItems(files) },
    command('samples.open', 'Open the Samples'),
    SEPARATOR,
    command('trace.export', 'Export Trace…', 'CmdOrCtrl+E'),
    SEPARATOR,
    { role: isMac ? 'close' : 'quit' },
  ];
  const view: Item[] = [
    command('app.palette', 'Command Palette…', 'CmdOrCtrl+K'),
    command('app.search', 'Search the List', 'CmdOrCtrl+F'),
    SEPARATOR,
    { role: 'resetZoom' },
    { role: 'zoomIn' },
    { role: 'zoomOut' },
    { role: 'togglefullscreen' },
    SEPARATOR,
    { role: 'reload' },
    { role: 'toggleDevTools' },
  ];
  const go: Item[] = [
    command('app.back', 'Back', isMac ? 'Cmd+[' : 'Alt+Left'),
    command('app.forward', 'Forward', isMac ? 'Cmd+]' : 'Alt+Right'),
    SEPARATOR,
    ...PAGES.map(([id, label], index) => command(id, label, `CmdOrCtrl+${index + 1}`)),
  ];
  const help: Item[] = [
    command('tour.start', 'Take the Tour'),
    command('app.shortcuts', 'Keyboard Shortcuts'),
    SEPARATOR,
    { id: 'data', label: 'Show the Data Folder', click: () => void system.openPath(dataFolder()) },
  ];
  if (!isMac) help.push({ role: 'about' });

  const template: Item[] = [
    { label: '&File', submenu: file },
    { role: 'editMenu' },
    { label: '&View', submenu: view },
    { label: '&Go', submenu: go },
    { role: 'windowMenu' },
    { label: '&Help', role: 'help', submenu: help },
  ];
  if (isMac) template.unshift({ role: 'appMenu' });
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}
