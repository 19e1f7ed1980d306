import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FORMATS } from '../../../shared/formats/registry.ts';
import {
  expectationOf,
  parseLines,
  TOOLS,
  warns,
  type Expectation,
} from '../../../shared/formats/testing/replies.ts';
import { complete } from '../testing/complete.ts';
import { startScriptedModel } from '../testing/scripted-model.ts';

interface Case {
  id: string;
  stream: boolean;
  body: string;
  expect: Expectation;
  warn: boolean;
}

const cases = parseLines<Case>(
  readFileSync(new URL('../testing/stream-cases.jsonl', import.meta.url), 'utf8'),
);

test.each(cases)('$id', async ({ stream, body, expect: expected, warn }) => {
  await using server = await startScriptedModel(() => ({ body }));
  // A server may answer in the other form than the one asked for.
  for (const asked of [stream, !stream]) {
    const { reply, recorded } = complete({ ...server.settings, stream: asked });
    const decision = FORMATS.tools.parse(await reply, TOOLS);
    expect(expectationOf(decision)).toEqual(expected);
    expect(warns(decision)).toBe(warn);
    expect(recorded('http.response').map((response) => response.body)).toEqual([body]);
  }
});
