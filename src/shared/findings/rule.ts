import type { Detector } from './watch.ts';

/** `edit` and `try` are about the finding's tool. `agent` opens the agent's settings. */
export type NextStep = 'edit' | 'try' | 'fork' | 'agent';

export interface FindingKind {
  title: string;
  advice: string;
  next: readonly NextStep[];
}

export const kind = (title: string, advice: string, ...next: NextStep[]): FindingKind => ({
  title,
  advice,
  next,
});

/** A way to find faults, and the words for each code that it reports. */
export interface Rule {
  detect: Detector;
  kinds: Record<string, FindingKind>;
}
