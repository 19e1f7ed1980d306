import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FORMATS } from '../registry.ts';
import {
  expectationOf,
  parseLines,
  textReply,
  TOOLS,
  warns,
  type Expectation,
} from '../testing/replies.ts';
import type { Grammar } from './parse-text.ts';

interface Case {
  id: string;
  format: Grammar;
  output: string;
  expect: Expectation;
  warn: boolean;
}

const lines = readFileSync(new URL('../testing/parser-cases.jsonl', import.meta.url), 'utf8');

test.each(parseLines<Case>(lines))('$id', ({ format, output, expect: expected, warn }) => {
  for (const text of [output, output.replaceAll('\n', '\r\n'), `\n${output}\n`]) {
    const decision = FORMATS[format].parse(textReply(text), TOOLS);
    expect(expectationOf(decision)).toEqual(expected);
    expect(warns(decision)).toBe(warn);
  }
});
