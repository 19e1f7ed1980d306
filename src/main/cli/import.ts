import { closeSync, openSync } from 'node:fs';
import { basename } from 'node:path';
import { InputError } from '../../shared/errors.ts';
import { describeImported, type ImportOutcome } from '../../shared/import/outcome.ts';
import { plural } from '../../shared/text.ts';
import { dataFolder } from '../data-folder.ts';
import { fileProblem } from '../files/text-file.ts';
import { importSource } from '../importers/import-source.ts';
import { openSource } from '../importers/source.ts';
import { TraceSaver } from '../importers/trace-saver.ts';
import { explainDatabaseError } from '../store/database.ts';
import { startProgress } from './progress.ts';
import { print, printable, tell } from './terminal.ts';
import { withStore } from './with-store.ts';

const STANDARD_INPUT = 0;

interface Imported {
  traces: ImportOutcome['traces'];
  /** Those that were not refused. */
  files: (Omit<ImportOutcome, 'traces'> & { file: string; traces: string[] })[];
  isComplete: boolean;
}

function openFile(path: string): number {
  try {
    return openSync(path, 'r');
  } catch (error) {
    throw fileProblem('read', path, error);
  }
}

function importFile(path: string, saver: TraceSaver): ImportOutcome {
  const descriptor = path === '-' ? STANDARD_INPUT : openFile(path);
  const progress = startProgress(`Importing ${basename(path)}`);
  try {
    const source = openSource(descriptor, path === '-' ? 'Standard input' : path);
    return importSource(source, saver, ({ fraction, traces }) =>
      progress.update(plural(traces, 'trace'), fraction),
    );
  } finally {
    progress.end();
    if (path !== '-') closeSync(descriptor);
  }
}

/** A file that cannot be read is reported, and does not keep the others out. */
export function importFiles(paths: readonly string[]): Imported {
  const traces = new Map<string, Imported['traces'][number]>();
  const files: Imported['files'] = [];
  let saver: TraceSaver | undefined;
  try {
    saver = new TraceSaver(dataFolder());
    for (const file of paths) {
      try {
        const outcome = importFile(file, saver);
        for (const trace of outcome.traces) if (!traces.has(trace.id)) traces.set(trace.id, trace);
        files.push({ file, ...outcome, traces: outcome.traces.map(({ id }) => id) });
        for (const { line, message } of outcome.problems) {
          tell(printable(`loopscope: ${file}, line ${line}: ${message}.`));
        }
        if (outcome.problemCount > 0) {
          const lines = plural(outcome.problemCount, 'line');
          tell(`loopscope: left out all or part of ${lines}. The rest was imported.`);
        }
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        tell(`loopscope: ${printable(error.message)}`);
        process.exitCode = 2;
      }
    }
  } catch (error) {
    throw explainDatabaseError(error, dataFolder());
  } finally {
    saver?.close();
  }
  return { traces: [...traces.values()], files, isComplete: files.length === paths.length };
}

const indented = (value: unknown, indent: string) =>
  JSON.stringify(value, null, 2).replaceAll('\n', `\n${indent}`);

export async function importTraces(paths: string[], { json }: { json?: boolean }): Promise<void> {
  const { traces, files } = importFiles(paths);
  // A script must not take a part of its traces for all of them.
  if (files.some(({ problemCount }) => problemCount > 0)) process.exitCode = 2;
  await withStore(async (store) => {
    // One report at a time, since all of them together are as large as the files.
    if (json) print('{\n  "traces": [');
    for (const [index, { id }] of traces.entries()) {
      const comma = index < traces.length - 1 ? ',' : '';
      if (json) print(`    ${indented(await store.report(id), '    ')}${comma}`);
      else print(printable(`${id}  ${(await store.get(id)).title}`));
    }
  });
  if (json) print(`  ],\n  "files": ${indented(files, '  ')}\n}`);
  else if (traces.length > 0) tell(describeImported(traces));
}
