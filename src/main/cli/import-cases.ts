import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../../shared/errors.ts';
import type { SuiteCase } from '../../shared/suite/suite.ts';
import { plural } from '../../shared/text.ts';
import { print, printable, printJson, tell } from './terminal.ts';
import { readBytes } from '../files/text-file.ts';
import { addCases, createSuite } from '../suites/change-suite.ts';
import { readCases, repeatNotes } from '../suites/import/read-cases.ts';
import { MAX_SUITE_BYTES, readSuiteFile } from '../suites/suite-file.ts';

export interface ImportOptions {
  agent?: string;
  json?: boolean;
}

async function addOrCreate(path: string, cases: SuiteCase[], agentPath: string | undefined) {
  if (!existsSync(path)) {
    if (agentPath !== undefined) return createSuite(path, { agentPath, cases });
    throw new InputError(
      `There is no suite at ${path}. To create it, name its agent with --agent.`,
    );
  }
  const own = (await readSuiteFile(path)).agentPath;
  if (agentPath !== undefined && resolve(agentPath) !== own) {
    throw new InputError(`${path} tests ${own}. Leave out --agent, or name a new suite.`);
  }
  return addCases(path, cases);
}

export async function importCases(path: string, files: string[], options: ImportOptions) {
  const read = await Promise.all(
    files.map(async (file) => readCases(await readBytes(file, MAX_SUITE_BYTES), file)),
  );
  const cases = read.flatMap((file) => file.cases);
  const added = await addOrCreate(path, cases, options.agent);
  const notes = [...read.flatMap((file) => file.notes), ...repeatNotes(cases.length, added)];
  const total = (await readSuiteFile(path)).suite.cases.length;
  for (const note of notes) tell(printable(note));
  if (options.json) printJson({ suite: resolve(path), added, cases: total, notes });
  else print(printable(`Added ${plural(added, 'case')} to ${path}, which now has ${total}.`));
}
