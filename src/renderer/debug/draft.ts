import type { Intervention } from '../../shared/debug/intervention.ts';
import { messageOf } from '../../shared/errors.ts';
import { isJsonObject, type JsonObject } from '../../shared/json.ts';

/** An intervention while it is typed, when arguments need not be JSON yet. */
export type Typed =
  | Exclude<Intervention, { kind: 'arguments' }>
  | { kind: 'arguments'; step: string; text: string };

/** Holds only what differs from the run, with one entry for each thing that can change. */
export type Draft = readonly Typed[];

export interface Drafting {
  draft: Draft;
  onChange: (draft: Draft) => void;
}

type Kind = Typed['kind'];

const stepOf = (typed: Typed) => ('step' in typed ? typed.step : undefined);
// A timeout is one way to give a result.
const slotOf = (kind: Kind) => (kind === 'timeout' ? 'result' : kind);

export function typedFor<Wanted extends Kind>(draft: Draft, kind: Wanted, step?: string) {
  return draft.find(
    (typed): typed is Extract<Typed, { kind: Wanted }> =>
      typed.kind === kind && stepOf(typed) === step,
  );
}

export function without(draft: Draft, kind: Kind, step?: string): Draft {
  return draft.filter((typed) => slotOf(typed.kind) !== slotOf(kind) || stepOf(typed) !== step);
}

/** Typing the original back leaves no change behind. */
export function withTyped(draft: Draft, typed: Typed, isOriginal = false): Draft {
  const others = without(draft, typed.kind, stepOf(typed));
  return isOriginal ? others : [...others, typed];
}

/** Arguments stay typed while a result takes the call's place, but then have no effect. */
export function inEffect(draft: Draft): Draft {
  const isAnswered = (step: string) =>
    typedFor(draft, 'result', step) ?? typedFor(draft, 'timeout', step);
  return draft.filter((typed) => typed.kind !== 'arguments' || !isAnswered(typed.step));
}

export function readArguments(text: string): { value: JsonObject } | { problem: string } {
  try {
    const value: unknown = JSON.parse(text);
    return isJsonObject(value)
      ? { value }
      : { problem: 'The arguments must be a JSON object, such as {"city": "Tokyo"}.' };
  } catch (error) {
    return { problem: `The arguments are not JSON. ${messageOf(error)}` };
  }
}

/** Throws if something cannot be sent as it is typed. */
export function interventionsOf(draft: Draft): Intervention[] {
  return inEffect(draft).map((typed) => {
    if (typed.kind !== 'arguments') return typed;
    const read = readArguments(typed.text);
    if ('problem' in read) throw new Error(read.problem);
    return { kind: 'arguments', step: typed.step, arguments: read.value };
  });
}
