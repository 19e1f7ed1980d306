import type { TraceSummary } from '../../shared/trace/summary.ts';

type Timed = Pick<TraceSummary, 'startedAt' | 'addedAt' | 'fork'>;

// A fork's first events are its parent's, with the parent's times.
const dateOf = ({ fork, startedAt, addedAt }: Timed) =>
  new Date(fork ? addedAt : (startedAt ?? addedAt));

/** The time for today's traces, and the day for older ones. */
export function shortTime(trace: Timed): string {
  const date = dateOf(trace);
  const now = new Date();
  if (date.toDateString() === now.toDateString()) {
    return date.toLocaleTimeString([], { timeStyle: 'short' });
  }
  const year = date.getFullYear() === now.getFullYear() ? undefined : 'numeric';
  return date.toLocaleDateString([], { year, month: 'short', day: 'numeric' });
}

export function fullTime(trace: Timed): string {
  return dateOf(trace).toLocaleString([], { dateStyle: 'medium', timeStyle: 'medium' });
}
