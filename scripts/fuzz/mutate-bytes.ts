import type { Dice } from './dice.ts';

const TOKENS = [
  ...'{}[]"\'\\,:#`*<>(); \t\r\n\0',
  ...'\uFEFF \u202E é 😀 \\u12 \\ud800 /* // NaN -0 1e999 9007199254740993 None __proto__'.split(
    ' ',
  ),
  ...'``` ```json <think> </think> <tool_call> **Action**: data: [DONE] $& {input}'.split(' '),
  ...['Thought', 'Action', 'Action Input', 'Observation', 'Final Answer', 'Question'].map(
    (label) => `\n${label}: `,
  ),
  '\n\n',
  '\u001B[32;1m',
  '\nevent: error\n',
  '{"action":',
].map((token) => Buffer.from(token));

/** Enough for a parser that recurses to overflow, and for a cubic one to hang. */
const LONG_RUN = 6000;

function changeOnce(bytes: Buffer, dice: Dice): Buffer {
  const at = dice.below(bytes.length + 1);
  const length = 1 + dice.below(dice.pick([2, 8, 200]));
  const spliced = (removed: number, added: Uint8Array = Buffer.alloc(0)) =>
    Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + removed)]);
  const elsewhere = () => bytes.subarray(dice.below(bytes.length)).subarray(0, length);
  const run = (token: Buffer) => Buffer.alloc(token.length * LONG_RUN, token);
  return dice.pick([
    () => spliced(1, Uint8Array.of((bytes[at] ?? 0) ^ (1 << dice.below(8)))),
    () => spliced(1, Uint8Array.of(dice.below(256))),
    () => spliced(length),
    () => spliced(dice.chance(0.3) ? bytes.length : 1),
    () => spliced(0, elsewhere()),
    () => spliced(length, elsewhere()),
    () => spliced(1, dice.pick(TOKENS)),
    () => spliced(0, dice.pick(TOKENS)),
    () => spliced(0, dice.chance(0.02) ? run(dice.pick(TOKENS)) : dice.pick(TOKENS)),
  ])();
}

export function mutateBytes(bytes: Buffer, dice: Dice): Buffer {
  const changed = changeOnce(bytes, dice);
  return dice.chance(0.5) ? mutateBytes(changed, dice) : changed;
}
