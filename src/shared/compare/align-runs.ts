import { diffArrays } from 'diff';
import { canonicalJson } from '../catalogue/canonical-json.ts';
import type { Decision } from '../trace/decision.ts';
import { eventsOfType, type TraceEvent } from '../trace/event.ts';
import { textOf } from '../trace/message.ts';
import { isOpen, type Step } from '../trace/step.ts';

/** The search takes the square of this. Past it, calls are paired in order. */
const MAX_UNMATCHED_CALLS = 500;

/** A model call, and the tool calls that it asked for. */
export interface Choice {
  step: Step;
  /** Counted through the trace from 1. */
  number: number;
  /** Null when no reply came. */
  decision: Decision | null;
  calls: Step[];
}

export interface Turn {
  /** Null for calls that no recorded message precedes. */
  prompt: string | null;
  choices: Choice[];
}

/** The greatest difference that is known. `none` makes no claim about whole results. */
export type Difference = 'tools' | 'arguments' | 'results' | 'answer' | 'none' | 'pending';

export interface ChoicePair {
  before: Choice | undefined;
  after: Choice | undefined;
  difference: Difference;
}

export interface TurnPair {
  before: Turn | undefined;
  after: Turn | undefined;
  pairs: ChoicePair[];
}

/** `events` needs only `user.message` and `model.ended`. */
export function turnsOf(steps: readonly Step[], events: readonly TraceEvent[]): Turn[] {
  const messages = new Map(eventsOfType(events, 'user.message').map((e) => [e.step, e.message]));
  const decisions = new Map(eventsOfType(events, 'model.ended').map((e) => [e.step, e.decision]));
  const choices = new Map<string | null, Choice>();
  const turns: Turn[] = [];
  for (const step of steps) {
    if (step.kind === 'user') {
      const message = messages.get(step.id);
      turns.push({ prompt: message ? textOf(message.parts) : step.label, choices: [] });
    } else if (step.kind === 'model') {
      const decision = decisions.get(step.id) ?? null;
      const choice = { step, number: choices.size + 1, decision, calls: [] };
      choices.set(step.id, choice);
      if (turns.length === 0) turns.push({ prompt: null, choices: [] });
      turns.at(-1)?.choices.push(choice);
    } else if (step.kind === 'tool') {
      choices.get(step.parent)?.calls.push(step);
    }
  }
  return turns;
}

const callsOf = ({ decision }: Choice) => (decision?.kind === 'calls' ? decision.calls : []);

export const toolNamesOf = (choice: Choice) => callsOf(choice).map(({ name }) => name);

/** Equal for equal values, whatever the order of their keys and of parallel calls. */
function keyOf(items: readonly unknown[]): string {
  return items.map(canonicalJson).toSorted().join();
}

const toolsKey = (choice: Choice) => `${choice.decision?.kind} ${keyOf(toolNamesOf(choice))}`;

/** A step can be known to have ended before its decision is loaded. */
const isPending = ({ step, decision }: Choice) =>
  decision === null && (isOpen(step) || step.decision !== null);

function differenceOf(before: Choice, after: Choice): Difference {
  if (isPending(before) || isPending(after)) return 'pending';
  const differ = (read: (choice: Choice) => unknown) => read(before) !== read(after);
  if (differ(toolsKey)) return 'tools';
  const sent = (choice: Choice) =>
    keyOf(callsOf(choice).map((call) => [call.name, call.arguments ?? call.argumentsText]));
  if (differ(sent)) return 'arguments';
  if (differ(({ decision }) => decision?.kind === 'final' && decision.text)) return 'answer';
  const areBack = [before, after].every(
    (choice) => choice.calls.length === callsOf(choice).length && !choice.calls.some(isOpen),
  );
  const got = ({ calls }: Choice) => keyOf(calls.map(({ status, outcome }) => [status, outcome]));
  return areBack && differ(got) ? 'results' : 'none';
}

function zip<Item>(before: readonly Item[], after: readonly Item[]) {
  const length = Math.max(before.length, after.length);
  return Array.from({ length }, (_, index) => ({ before: before[index], after: after[index] }));
}

/** Calls that chose the same tools line up, so that one extra call does not shift the rest. */
function lineUp(before: readonly Choice[], after: readonly Choice[]) {
  const options = { maxEditLength: MAX_UNMATCHED_CALLS };
  const pieces = diffArrays(before.map(toolsKey), after.map(toolsKey), options) ?? [];
  const left = { before: [...before], after: [...after] };
  const pairs: Omit<ChoicePair, 'difference'>[] = [];
  const take = (fromBefore: number, fromAfter: number) =>
    pairs.push(...zip(left.before.splice(0, fromBefore), left.after.splice(0, fromAfter)));
  let unmatched = { before: 0, after: 0 };
  for (const { added, removed, count } of pieces) {
    if (removed) unmatched.before += count;
    else if (added) unmatched.after += count;
    else {
      take(unmatched.before, unmatched.after);
      take(count, count);
      unmatched = { before: 0, after: 0 };
    }
  }
  take(Infinity, Infinity);
  return pairs;
}

/** While `live`, a call with no counterpart may yet get one. */
export function alignRuns(
  before: readonly Turn[],
  after: readonly Turn[],
  live = false,
): TurnPair[] {
  return zip(before, after).map((turn) => {
    const lone = live || !turn.before || !turn.after ? 'pending' : 'tools';
    const pairs = lineUp(turn.before?.choices ?? [], turn.after?.choices ?? []).map(
      (pair): ChoicePair => ({
        ...pair,
        difference: pair.before && pair.after ? differenceOf(pair.before, pair.after) : lone,
      }),
    );
    return { ...turn, pairs };
  });
}

/** Where the runs part: the first different tool, else arguments, else result, else answer. */
export function partingOf(turns: readonly TurnPair[]): ChoicePair | undefined {
  const pairs = turns.flatMap((turn) => turn.pairs);
  return (['tools', 'arguments', 'results', 'answer'] as const)
    .map((kind) => pairs.find(({ difference }) => difference === kind))
    .find(Boolean);
}
