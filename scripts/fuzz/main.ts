import { mkdtempSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { say, SetupError } from '../../bin/launcher/messages.js';
import { inputsOf } from './inputs.ts';
import { runBatch, type Batch, type Outcome, type Tally } from './run.ts';
import { openTargets } from './targets.ts';

const BATCH_SIZE = 100_000;

function wholeNumber(name: string, text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new SetupError(`Give --${name} a whole number.`);
}

function saveInput({ seed, first }: Batch): void {
  const folder = mkdtempSync(join(tmpdir(), 'loopscope-fuzz-'));
  const { target, bytes } = inputsOf(openTargets(folder), seed)(first);
  writeFileSync(join(folder, 'input'), bytes);
  say(`Input ${first}, for ${target.name}, is in ${join(folder, 'input')}`);
}

async function runAll({ seed, first, count }: Batch, threads: number): Promise<Outcome[]> {
  const size = Math.min(BATCH_SIZE, Math.ceil(count / threads));
  const outcomes: Outcome[] = [];
  let [given, done] = [0, 0];
  async function work(): Promise<void> {
    while (given < count) {
      const batch = { seed, first: first + given, count: Math.min(size, count - given) };
      given += batch.count;
      outcomes.push(await runBatch(batch));
      say(`${(done += batch.count)} of ${count} inputs`);
    }
  }
  await Promise.all(Array.from({ length: threads }, work));
  return outcomes;
}

function tableOf(outcomes: readonly Outcome[]) {
  const all = outcomes.flatMap(({ tallies }) => [...tallies]);
  const row = (tallies: typeof all) => {
    const sum = (field: keyof Tally) => tallies.reduce((total, [, each]) => total + each[field], 0);
    const seconds = Math.round(sum('ms') / 100) / 10;
    return { inputs: sum('inputs'), taken: sum('taken'), faults: sum('faults'), seconds };
  };
  const byTarget = [...Map.groupBy(all, ([name]) => name)].toSorted(([a], [b]) =>
    a.localeCompare(b),
  );
  return { ...Object.fromEntries(byTarget.map(([name, own]) => [name, row(own)])), all: row(all) };
}

export async function fuzz(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: {
      inputs: { type: 'string', default: '1000000' },
      seed: { type: 'string', default: '1' },
      threads: { type: 'string', default: String(availableParallelism()) },
      replay: { type: 'string' },
    },
  });
  const seed = wholeNumber('seed', values.seed);
  const batch = values.replay
    ? { seed, first: wholeNumber('replay', values.replay), count: 1 }
    : { seed, first: 0, count: wholeNumber('inputs', values.inputs) };
  if (values.replay) saveInput(batch);
  const outcomes = await runAll(batch, wholeNumber('threads', values.threads) || 1);
  console.table(tableOf(outcomes));
  const faults = new Map(outcomes.flatMap((each) => each.faults).map((each) => [each.place, each]));
  for (const { input, cause } of faults.values()) {
    console.log(`\n${cause}\nAgain: npm run fuzz -- --seed ${seed} --replay ${input}`);
  }
  if (faults.size > 0) throw new SetupError('The fuzzing found faults.');
}
