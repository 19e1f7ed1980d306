import { messageOf } from '../../shared/errors.ts';
import type { ChangeFeed } from './change-feed.ts';

/** A full disk fails every request in the same words. */
const REPEAT_AFTER_MS = 10_000;

export function logFault(error: unknown): void {
  process.stderr.write(`loopscope: ${messageOf(error)}\n`);
}

/** For work that no call is waiting for: its faults go to the terminal and to every open page. */
export function faultReporter(feed: ChangeFeed): (error: unknown) => void {
  const recent = new Set<string>();
  return (error) => {
    const message = messageOf(error);
    if (recent.has(message)) return;
    recent.add(message);
    setTimeout(() => recent.delete(message), REPEAT_AFTER_MS).unref();
    logFault(message);
    feed.push({ type: 'fault', message });
  };
}
