import { app, Notification } from 'electron';
import { clip } from '../../shared/text.ts';
import { askPage, type Shell } from './shell.ts';
import { followWaits, type Wait } from './waiting-runs.ts';
import { bringForward, ICON_PATH } from './window.ts';

const MAX_TEXT_LENGTH = 120;

const keyOf = ({ trace, step }: Wait) => `${trace} ${step}`;

function isInView({ window }: Shell, { trace }: Wait): boolean {
  const shown = new URLSearchParams(window.webContents.getURL().split('?')[1]).get('trace');
  return window.isFocused() && shown === trace;
}

/** Linux's notification servers read the body as markup. */
const plainBody = (text: string) =>
  process.platform === 'linux' ? text.replaceAll('<', '‹').replaceAll('>', '›') : text;

function notify(shell: Shell, { trace, title, step, label }: Wait): Notification {
  const notification = new Notification({
    title: clip(label, MAX_TEXT_LENGTH),
    body: plainBody(`A run waits for you: ${clip(title, MAX_TEXT_LENGTH)}`),
    // The others show the app's own icon.
    icon: process.platform === 'linux' ? ICON_PATH : undefined,
  });
  notification.on('click', () => {
    bringForward(shell.window);
    askPage(shell, { type: 'show', trace, step });
  });
  notification.show();
  if (!shell.window.isFocused()) shell.window.flashFrame(true);
  return notification;
}

/** Tells the user once of each wait that they cannot see, and takes that back when it is over. */
export function notifyOfWaits(shell: Shell): void {
  // A notification that nothing holds is collected, and its click is lost.
  let known = new Map<string, Notification | null>();
  const update = (waits: Wait[]) => {
    const before = known;
    known = new Map();
    for (const wait of waits) {
      const isNews = !before.has(keyOf(wait)) && !isInView(shell, wait);
      known.set(keyOf(wait), isNews ? notify(shell, wait) : (before.get(keyOf(wait)) ?? null));
    }
    for (const [key, notification] of before) if (!known.has(key)) notification?.close();
    if (known.size !== before.size) app.setBadgeCount(known.size);
  };

  const closed = new AbortController();
  shell.window.on('focus', () => shell.window.flashFrame(false));
  shell.window.once('closed', () => {
    closed.abort();
    update([]);
  });
  void followWaits(shell.core, closed.signal, update);
}
