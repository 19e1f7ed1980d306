import { setTimeout as sleep } from 'node:timers/promises';
import { dialog, type MessageBoxSyncOptions, powerMonitor } from 'electron';
import { plural } from '../../shared/text.ts';
import { callCore } from '../server/call-core.ts';
import type { CoreAddress } from '../server/address.ts';
import type { Shell } from './shell.ts';

/** A core that does not answer must not hold the window open. */
const PATIENCE_MS = 5000;
const LEAVE = 0;
const STAY = 1;

function question(message: string, detail: string, leave: string): MessageBoxSyncOptions {
  const choices = { buttons: [leave, 'Cancel'], defaultId: STAY, cancelId: STAY, noLink: true };
  return { type: 'warning', title: 'Loopscope', message, detail, ...choices };
}

/** Such as "2 runs" and "1 trial". */
async function workUnderWay(core: CoreAddress): Promise<string[]> {
  const running = async (kind: 'trial' | 'suite') =>
    (await callCore(core, 'experiments.list', { kind })).filter((one) => one.status === 'running');
  const work = {
    run: await callCore(core, 'runs.active', {}),
    trial: await running('trial'),
    'suite run': await running('suite'),
    suggestion: await callCore(core, 'suggestions.running', {}),
  };
  return Object.entries(work).flatMap(([noun, { length }]) => (length ? plural(length, noun) : []));
}

async function mayClose({ window, core }: Shell, signal: AbortSignal): Promise<boolean> {
  const work = await Promise.race([workUnderWay(core).catch(() => []), sleep(PATIENCE_MS, [])]);
  if (work.length === 0 || signal.aborted || window.isDestroyed()) return true;
  const message = `Quit with ${new Intl.ListFormat('en').format(work)} under way?`;
  const asked = core.isOwn
    ? question(message, 'Quitting stops the work. What was recorded is kept.', 'Stop and Quit')
    : question(
        message,
        'The work goes on in “loopscope serve”. A call that needs approval will wait for you.',
        'Quit',
      );
  return (await dialog.showMessageBox(window, { ...asked, signal })).response === LEAVE;
}

/**
 * Quitting closes the window first, so this covers both. Returns the way to close with no question.
 */
export function askBeforeClosing(shell: Shell): () => void {
  const { window } = shell;
  const forced = new AbortController();
  let state: 'open' | 'asking' | 'agreed' = 'open';

  const ask = async () => {
    state = 'asking';
    const isAgreed = await mayClose(shell, forced.signal);
    state = isAgreed ? 'agreed' : 'open';
    if (isAgreed && !window.isDestroyed()) window.close();
  };
  window.on('close', (event) => {
    if (state === 'agreed' || forced.signal.aborted) return;
    event.preventDefault();
    if (state === 'open') void ask();
  });

  // The page objects to a close or a reload while an agent has unsaved changes.
  window.webContents.on('will-prevent-unload', (event) => {
    const asked = question('Discard unsaved changes?', 'An agent was not saved.', 'Discard');
    if (forced.signal.aborted || dialog.showMessageBoxSync(window, asked) === LEAVE) {
      event.preventDefault();
    } else state = 'open';
  });

  // On macOS, an app that delays its closing calls off the logout.
  if (process.platform === 'darwin') powerMonitor.on('shutdown', () => forced.abort());
  return () => {
    forced.abort();
    if (!window.isDestroyed()) window.close();
  };
}
