import { mkdir, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { InputError } from '../../shared/errors.ts';
import { resultCaveats } from '../../shared/experiment/caveats.ts';
import { mergeEdits } from '../../shared/experiment/merge-edits.ts';
import { resultsOf } from '../../shared/experiment/results.ts';
import { editsByKey } from './edits-option.ts';
import { sampleInTerminal, tellNotes } from './sampling-progress.ts';
import { print, printJson, styled, tell } from './terminal.ts';
import { withStore } from './with-store.ts';
import { readEditsFile } from '../agent/edits-file.ts';
import { fileProblem, writeTextFile } from '../files/text-file.ts';
import { Variables } from '../secrets/variables.ts';
import { loadSuite, samplerFor } from '../suites/load-suite.ts';
import { junitOf } from '../suites/reports/junit.ts';
import { markdownOf } from '../suites/reports/markdown.ts';
import { reportOf } from '../suites/reports/report.ts';
import { suiteText } from './text/suite-text.ts';

export interface TestOptions {
  junit?: string;
  markdown?: string;
  edits?: string;
  samples?: number;
  concurrency: number;
  json?: boolean;
}

/** Before any request is paid for. */
async function prepareOutputs(outputs: readonly string[], inputs: readonly string[]) {
  const taken = new Set(inputs.map((path) => resolve(path)));
  for (const path of outputs) {
    if (taken.has(resolve(path))) {
      throw new InputError(`Cannot write a report to ${path}: this run already uses that file.`);
    }
    taken.add(resolve(path));
    await mkdir(dirname(path), { recursive: true }).catch((error: unknown) => {
      throw fileProblem('write', path, error);
    });
    if ((await stat(path).catch(() => null))?.isDirectory()) {
      throw new InputError(`Cannot write ${path}: it is a folder.`);
    }
  }
}

export async function testSuite(path: string, options: TestOptions): Promise<void> {
  const { junit, markdown, samples, concurrency } = options;
  const variables = new Variables();
  const added = options.edits === undefined ? undefined : await readEditsFile(options.edits);
  const loaded = await loadSuite(path, variables);
  const tools = [...new Set(loaded.cases.flatMap((each) => each.tools ?? loaded.tools))];
  const known =
    added && editsByKey(tools, loaded.arm.edits, added, `${options.edits}`, 'the suite');
  const edits = known && mergeEdits(loaded.arm.edits, known, tools);
  const sampler = samplerFor(loaded, { edits, samples, concurrency }, variables);
  await prepareOutputs(
    [junit, markdown].filter((file) => file !== undefined),
    [loaded.path, loaded.agentPath, options.edits ?? loaded.path],
  );

  const finished = await withStore(async (store) => {
    await store.addSuiteFile(loaded.path);
    await store.addAgentFile(loaded.agentPath);
    return sampleInTerminal(store, sampler);
  });
  const { plan, masker } = sampler;
  const report = reportOf(masker.value(loaded.suite), masker.value(plan), finished);

  tellNotes(resultCaveats(finished.experiment, resultsOf(plan, finished.samples)));
  if (report.problem) tell(styled('red', report.problem, process.stderr));
  if (options.json) printJson(report);
  else print(suiteText(report));
  if (junit !== undefined) await writeTextFile(junit, junitOf(report));
  if (markdown !== undefined) await writeTextFile(markdown, markdownOf(report));
  if (!report.ok) process.exitCode = 1;
}
