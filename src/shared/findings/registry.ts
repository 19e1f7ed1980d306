import { trackCalls } from './between-calls.ts';
import { contextChanges } from './contexts.ts';
import { notes } from './notes.ts';
import { unpairedCalls } from './pairing.ts';
import { repeats } from './repeats.ts';
import { faultyReplies } from './replies.ts';
import { faultyResults } from './results.ts';
import { kind, type FindingKind, type Rule } from './rule.ts';
import { toolChanges } from './tool-changes.ts';
import type { Detector } from './watch.ts';

const RULES: readonly Rule[] = [
  notes,
  faultyReplies,
  faultyResults,
  unpairedCalls,
  toolChanges,
  contextChanges,
  repeats,
];

/** The last one keeps what the rules need to know of earlier model calls. */
export const DETECTORS: readonly Detector[] = [...RULES.map(({ detect }) => detect), trackCalls];

/** Every code that Loopscope gives. An imported trace can bring others. */
export const FINDING_KINDS: ReadonlyMap<string, FindingKind> = new Map(
  RULES.flatMap(({ kinds }) => Object.entries(kinds)),
);

export function kindOf(code: string): FindingKind {
  return FINDING_KINDS.get(code) ?? kind(code, 'The program that recorded this trace noted it.');
}
