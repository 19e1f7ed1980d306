import { basename, dirname, resolve } from 'node:path';
import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import { z } from 'zod';
import { InputError } from '../../shared/errors.ts';
import { describeIssues } from '../../shared/issues.ts';
import { MAX_SUITE_MEGABYTES, suiteSchema, type Suite } from '../../shared/suite/suite.ts';
import { parseJsonText } from '../files/json-text.ts';
import { MEGABYTE, readTextFile } from '../files/text-file.ts';

export const MAX_SUITE_BYTES = MAX_SUITE_MEGABYTES * MEGABYTE;

export interface SuiteFile {
  /** Absolute, as `agentPath` is. */
  path: string;
  /** Its own name, or else the file's. */
  name: string;
  agentPath: string;
  suite: Suite;
  text: string;
}

export function suiteNameFromPath(path: string): string {
  return basename(path).replace(/(\.suite)?\.\w+$/, '');
}

/** People count cases from 1, and find them by their line. */
function withCasePlaces({ issues }: z.ZodError, text: string): z.ZodError {
  const list = parseTree(text);
  const cases = (list && findNodeAtLocation(list, ['cases'])?.children) ?? [];
  const placed = issues.map((issue, order) => {
    const [field, index, ...rest] = issue.path;
    // Only the first few are shown, and counting lines reads the whole text.
    if (field !== 'cases' || typeof index !== 'number' || order > 10) return issue;
    const line = text.slice(0, cases[index]?.offset).split(/\r\n|\r|\n/).length;
    const inside = rest.length > 0 ? `, ${rest.map(String).join('.')}` : '';
    return { ...issue, path: [`case ${index + 1} (line ${line})${inside}`] };
  });
  return new z.ZodError(placed);
}

export function parseSuiteText(text: string, path: string): SuiteFile {
  const parsed = suiteSchema.safeParse(parseJsonText(text, path));
  if (!parsed.success) {
    const issues = describeIssues(withCasePlaces(parsed.error, text));
    throw new InputError(`${path} is not a valid suite: ${issues}.`);
  }
  const suite = parsed.data;
  return {
    path: resolve(path),
    name: suite.name || suiteNameFromPath(path),
    agentPath: resolve(dirname(path), suite.agent),
    suite,
    text,
  };
}

export async function readSuiteFile(path: string): Promise<SuiteFile> {
  return parseSuiteText(await readTextFile(path, MAX_SUITE_BYTES), path);
}
