import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, relative, resolve, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../shared/errors.ts';
import { takeTurns } from '../../shared/in-turn.ts';
import type { SuiteCase, SuiteSettings } from '../../shared/suite/suite.ts';
import { readAgentFile } from '../agent/agent-file.ts';
import { fileProblem, refuseOversized, writeTextFile } from '../files/text-file.ts';
import { MAX_SUITE_BYTES, parseSuiteText, readSuiteFile, type SuiteFile } from './suite-file.ts';
import {
  newSuiteText,
  withCaseChanged,
  withCaseRemoved,
  withCasesAdded,
  withSettingsChanged,
} from './suite-text.ts';

/** Two changes at once would each start from the old text, and one would be lost. */
const inTurn = takeTurns();

/** With forward slashes, so that the file is the same on every system. */
export function agentPathFrom(suitePath: string, agentPath: string): string {
  return relative(dirname(resolve(suitePath)), resolve(agentPath)).replaceAll(sep, '/');
}

/** Never writes what could not be read back. */
async function writeSuite(path: string, text: string): Promise<void> {
  refuseOversized(Buffer.byteLength(text), MAX_SUITE_BYTES, `With this change, ${path}`);
  parseSuiteText(text, path);
  await writeTextFile(path, text);
}

/** Each change starts from the file as it is now, whoever wrote it last. */
function change(path: string, rewrite: (file: SuiteFile) => string): Promise<void> {
  return inTurn(async () => {
    const file = await readSuiteFile(path);
    const text = rewrite(file);
    if (text !== file.text) await writeSuite(path, text);
  });
}

function distinct(cases: readonly SuiteCase[], present: readonly SuiteCase[]): SuiteCase[] {
  const fingerprint = ({ prompt, messages, expect, arguments: wanted, tools }: SuiteCase) =>
    JSON.stringify([prompt, messages, expect, wanted, tools]);
  const seen = new Set(present.map(fingerprint));
  return cases.filter((written) => seen.size < seen.add(fingerprint(written)).size);
}

interface NewSuite {
  name?: string | undefined;
  agentPath: string;
  cases?: readonly SuiteCase[];
}

/** Resolves to the number of distinct cases. */
export function createSuite(path: string, { name, agentPath, cases = [] }: NewSuite) {
  return inTurn(async () => {
    if (existsSync(path)) throw new InputError(`${path} exists already. Choose another file.`);
    await readAgentFile(agentPath);
    await mkdir(dirname(path), { recursive: true }).catch((error: unknown) => {
      throw fileProblem('write', path, error);
    });
    const fresh = distinct(cases, []);
    const empty = newSuiteText({ name, agent: agentPathFrom(path, agentPath) });
    await writeSuite(path, withCasesAdded(empty, fresh));
    return fresh.length;
  });
}

/** Resolves to the number added. A repeat is left out, since it would count as new evidence. */
export async function addCases(path: string, cases: readonly SuiteCase[]): Promise<number> {
  let fresh: SuiteCase[] = [];
  await change(path, ({ text, suite }) => {
    fresh = distinct(cases, suite.cases);
    return withCasesAdded(text, fresh);
  });
  return fresh.length;
}

/** `was` is the case as the user saw it, at `index`. */
function placeOf({ suite: { cases } }: SuiteFile, index: number, was: SuiteCase): number {
  const isIt = (written: SuiteCase | undefined) => isDeepStrictEqual(written, was);
  const at = isIt(cases[index]) ? index : cases.findIndex(isIt);
  if (at >= 0) return at;
  throw new InputError(
    'That case was changed or removed outside the app, so the file was left as it is.',
  );
}

export function changeCase(path: string, index: number, was: SuiteCase, now: SuiteCase) {
  return change(path, (file) => withCaseChanged(file.text, placeOf(file, index, was), was, now));
}

/** An undo restores the file's text. If that has changed since, it adds the case at the end. */
export async function removeCase(path: string, index: number, was: SuiteCase) {
  let [before, after] = ['', ''];
  await change(path, (file) => {
    [before, after] = [file.text, withCaseRemoved(file.text, placeOf(file, index, was))];
    return after;
  });
  const restore = ({ text, suite }: SuiteFile) =>
    text === after ? before : withCasesAdded(text, distinct([was], suite.cases));
  return { undo: () => change(path, restore) };
}

/** Writes only the settings that differ between the two. */
export function changeSettings(path: string, was: SuiteSettings, now: SuiteSettings) {
  const agent = now.agent === was.agent ? now.agent : agentPathFrom(path, now.agent);
  return change(path, ({ text }) => withSettingsChanged(text, was, { ...now, agent }));
}
