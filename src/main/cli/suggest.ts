import { existsSync, statSync } from 'node:fs';
import { access, constants, readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import type { Edits } from '../../shared/agent/agent.ts';
import { loadTokenCounter } from '../../shared/agent/token-count.ts';
import { InputError } from '../../shared/errors.ts';
import { mergeEdits } from '../../shared/experiment/merge-edits.ts';
import { formatRate } from '../../shared/experiment/wording.ts';
import { mostInputTokens } from '../../shared/suggestion/forecast.ts';
import type { SearchSettings, Suggestion } from '../../shared/suggestion/suggestion.ts';
import { taskOf, whyCannotWrite, type Task } from '../../shared/suggestion/task.ts';
import {
  candidateResult,
  outcomeOfSearch,
  requestsSent,
  spendText,
  summaryOf,
} from '../../shared/suggestion/wording.ts';
import { clip, formatTokens, plural } from '../../shared/text.ts';
import { readAgentFile } from '../agent/agent-file.ts';
import { tellNotes } from './sampling-progress.ts';
import { withProgress, type Progress } from './progress.ts';
import { print, printable, printJson, stopRequested, styled, tell } from './terminal.ts';
import { readEditsFile } from '../agent/edits-file.ts';
import { rewriteJsonText } from '../files/json-text.ts';
import { decodeText, fileProblem, writeTextFile } from '../files/text-file.ts';
import { Variables } from '../secrets/variables.ts';
import { loadBaseline } from '../suggestions/load-baseline.ts';
import { Suggester } from '../suggestions/suggester.ts';
import type { WriterSettings } from '../suggestions/writer.ts';

export interface SuggestOptions extends SearchSettings {
  writer?: string;
  samples?: number;
  concurrency: number;
  output?: string;
  dryRun?: boolean;
  json?: boolean;
}

async function writerOf({ baseline }: Task, agentPath?: string): Promise<WriterSettings> {
  const writer =
    agentPath === undefined
      ? { model: baseline.model, timeouts: { modelSeconds: baseline.timeoutSeconds } }
      : (await readAgentFile(agentPath)).agent;
  const refusal = whyCannotWrite(writer.model);
  if (refusal) throw new InputError(`${refusal} Name an agent that has one with --writer FILE.`);
  return writer;
}

/** An empty file, as `mktemp` makes, has none. */
function hasEdits(path: string): boolean {
  return existsSync(path) && statSync(path).size > 0;
}

/** Before the search, which costs money. */
async function checkOutput(path: string): Promise<void> {
  if (hasEdits(path)) await readEditsFile(path);
  await access(existsSync(path) ? path : dirname(resolve(path)), constants.W_OK).catch(
    (error: unknown) => {
      throw fileProblem('write', path, error);
    },
  );
}

async function addToEditsFile(path: string, added: Edits): Promise<void> {
  if (!hasEdits(path)) return writeTextFile(path, `${JSON.stringify(added, null, 2)}\n`);
  const edits = await readEditsFile(path);
  const text = decodeText(await readFile(path), path);
  await writeTextFile(path, rewriteJsonText(text, edits, mergeEdits(edits, added)));
}

function progressPrinter(progress: Progress): (state: Suggestion) => void {
  let told = 0;
  return (state) => {
    for (const each of state.candidates.slice(told)) {
      if (!each.score && !each.rejection) break;
      tell(printable(`Round ${each.round}: ${clip(each.text, 160)}\n  ${candidateResult(each)}`));
      told++;
    }
    if (state.status === 'running') {
      progress.update(`${summaryOf(state)} (${plural(requestsSent(state), 'request')})`);
    }
  };
}

function resultText(result: Suggestion): string {
  const { tool, present, best, gain } = result;
  const marked = (mark: string, text: string) => text.replace(/^/gm, `${mark} `);
  const diff = best && [
    styled('bold', tool),
    styled('dim', marked('-', present)),
    styled('green', marked('+', best.description)),
    `Description: ${best.tokens.before} → ${plural(best.tokens.after, 'token')}`,
  ];
  const measured = gain && [
    `Held out: ${formatRate(gain.before.rate)} → ${formatRate(gain.after.rate)}`,
    ...gain.fixed.map((label) => printable(`  fixed   ${clip(label, 100)}`)),
    ...gain.broken.map((label) => printable(`  broken  ${clip(label, 100)}`)),
  ];
  return [
    ...(diff ?? []),
    ...(measured ?? []),
    `Spent: ${spendText(result)}`,
    styled('bold', summaryOf(result)),
  ].join('\n');
}

export async function suggest(suitePath: string, options: SuggestOptions): Promise<void> {
  const { output, samples, concurrency } = options;
  if (output !== undefined) await checkOutput(output);
  const variables = new Variables();
  const { plan, secrets } = await loadBaseline(suitePath, variables, { samples, concurrency });
  const task = taskOf(plan, options);
  const suggester = new Suggester(task, await writerOf(task, options.writer), variables, secrets);

  const { searchCases, heldOutCases, mostRequests, caveats } = suggester.state;
  const inputTokens = mostInputTokens(task, await loadTokenCounter());
  const forecast = `${plural(searchCases, 'search case')}, ${heldOutCases} held out. At most ${plural(mostRequests, 'request')}, ${formatTokens(inputTokens, true)} in. No tool runs.`;
  tell(styled('dim', forecast, process.stderr));
  tellNotes(caveats);
  if (options.dryRun) {
    if (options.json) printJson({ searchCases, heldOutCases, mostRequests, inputTokens, caveats });
    return;
  }

  const result = await withProgress('Searching', (progress) =>
    suggester.run(stopRequested(), progressPrinter(progress)),
  );
  tellNotes(result.caveats.slice(caveats.length));
  const outcome = outcomeOfSearch(result);
  const edits =
    result.best && result.status === 'done' && outcome !== 'worse'
      ? { [result.editKey]: { description: result.best.description } }
      : null;
  if (options.json) printJson({ outcome, summary: summaryOf(result), edits, ...result });
  else print(resultText(result));
  if (result.status !== 'done') process.exitCode = 1;
  if (output === undefined) return;
  if (edits) await addToEditsFile(output, edits);
  tell(printable(edits ? `Wrote ${output}` : `Nothing was written to ${output}`));
}
