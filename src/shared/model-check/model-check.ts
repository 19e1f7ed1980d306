import { z } from 'zod';
import type { FormatId } from '../agent/agent.ts';

/** In the order in which they are preferred. */
export const CHECKED_FORMATS = ['tools', 'structured', 'react'] as const satisfies FormatId[];

export const PROBE_LABELS = {
  choose: 'Picks a tool',
  types: 'Numbers and enums',
  quoting: 'Quotes in a text',
  result: 'Uses a result',
};

export const OUTCOME_LABELS = {
  passed: 'Passed',
  repaired: 'Repaired',
  wrong: 'Wrong',
  'no-call': 'No call',
  unreadable: 'Unreadable',
  refused: 'Refused',
  skipped: 'Not sent',
};

export const probeResultSchema = z.object({
  probe: z.enum(['choose', 'types', 'quoting', 'result']),
  outcome: z.enum(['passed', 'repaired', 'wrong', 'no-call', 'unreadable', 'refused', 'skipped']),
  /** The reply was read as it stood, whether or not it was right. */
  isWellFormed: z.boolean(),
  hasCall: z.boolean(),
  prompt: z.string(),
  reply: z.string(),
  /** What was wrong. Empty when nothing was. */
  detail: z.string(),
});

export type CheckedFormat = (typeof CHECKED_FORMATS)[number];
export type ProbeResult = z.infer<typeof probeResultSchema>;
export type ProbeId = ProbeResult['probe'];
export type Evidence = Record<CheckedFormat, ProbeResult[]>;

export interface Recommendation {
  format: CheckedFormat;
  /** One sentence for each format that was weighed. */
  reasons: string[];
  /** False when the model failed most probes in this format too. */
  isPromising: boolean;
}

export function passedIn(results: readonly ProbeResult[]): number {
  return results.filter(({ outcome }) => outcome === 'passed' || outcome === 'repaired').length;
}

function weighNative(results: readonly ProbeResult[]): [isUsable: boolean, reason: string] {
  const asked = results.filter(({ probe }) => probe !== 'result');
  const calls = asked.filter(({ hasCall }) => hasCall).length;
  if (asked.every(({ outcome }) => outcome === 'refused')) {
    return [false, 'The server refused every request that had tools.'];
  }
  const count = `It returned tool calls for ${calls} of the ${asked.length} requests that needed one`;
  const isResultRefused = results.some(
    ({ probe, outcome }) => probe === 'result' && outcome === 'refused',
  );
  if (isResultRefused) return [false, `${count}, but the server refused a tool's result.`];
  return [calls * 2 > asked.length, `${count}.`];
}

/** Native if the model returns tool calls, else structured if all its JSON is valid, else ReAct. */
export function recommend(evidence: Evidence): Recommendation {
  const { tools, structured, react } = evidence;
  const [isNative, native] = weighNative(tools);
  const sentIn = (probes: typeof react) =>
    probes.filter(({ outcome }) => outcome !== 'skipped').length;
  const valid = structured.filter(({ isWellFormed }) => isWellFormed).length;
  const json = `Asked for JSON, it wrote a valid action in ${valid} of ${sentIn(structured)} replies.`;
  const text = `In ReAct, which asks the least of it, it passed ${passedIn(react)} of ${sentIn(react)} probes.`;
  const choose = (format: CheckedFormat, ...reasons: string[]) => ({
    format,
    reasons,
    isPromising: passedIn(evidence[format]) * 2 > evidence[format].length,
  });
  if (isNative) return choose('tools', native);
  if (valid === structured.length) return choose('structured', native, json);
  return choose('react', native, json, text);
}

export const NOT_PROMISING =
  'It failed at least half of the probes in this format too, so expect trouble with any.';
