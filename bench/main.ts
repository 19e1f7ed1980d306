import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, tmpdir, totalmem } from 'node:os';
import { join } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { ensureBuild } from '../bin/launcher/build.js';
import { say, SetupError } from '../bin/launcher/messages.js';
import { formatDuration, plural } from '../src/shared/text.ts';
import { hasFailedPeer, resultOf, table } from './report.ts';
import type { Options, Row, Section } from './section.ts';
import { SECTIONS } from './sections.ts';
import { timed } from './timing.ts';

const MAX_SCALE = 10;

function parseScale(text: string): number {
  const scale = Number(text);
  if (scale > 0 && scale <= MAX_SCALE) return scale;
  throw new InvalidArgumentError(`Give a number above 0, and at most ${MAX_SCALE}.`);
}

function parseArguments(args: string[]) {
  const names = SECTIONS.map(({ name }) => name);
  return new Command('npm run bench --')
    .description('Measures Loopscope on seeded workloads, and prints Markdown tables.')
    .addOption(new Option('--only <name...>', 'runs only these sections').choices(names))
    .option('--scale <factor>', 'multiplies the size of the workloads', parseScale, 1)
    .option('--json <file>', 'also writes the figures to this file')
    .parse(args, { from: 'user' })
    .opts<Options & { only?: string[]; json?: string }>();
}

function describeMachine(): string {
  const processor = `${plural(availableParallelism(), 'core')} of ${cpus()[0]?.model ?? process.arch}`;
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  return `${processor}, ${memory}, ${process.platform}, Node ${process.version}, load ${loadavg()[0]?.toFixed(1)} at the start`;
}

async function runSection(section: Section, options: Options): Promise<Row[]> {
  const folder = mkdtempSync(join(tmpdir(), 'loopscope-bench-'));
  try {
    say(`Section ${section.name}.`);
    const [rows, ms] = await timed(() => section.run(options, folder));
    say(`Section ${section.name} took ${formatDuration(ms)}.`);
    return rows;
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

export async function runBench(args: string[]): Promise<void> {
  const { only, scale, json } = parseArguments(args);
  await ensureBuild();
  const [date, machine] = [new Date().toISOString().slice(0, 10), describeMachine()];
  const sections: Record<string, Row[]> = {};
  const failed: string[] = [];
  // After each section, so that a run that is cut short keeps its figures.
  const save = () =>
    json &&
    writeFileSync(json, `${JSON.stringify({ date, machine, scale, sections, failed }, null, 2)}\n`);
  save();
  const caveat = scale === 1 ? '' : ` The scale is ${scale}, and the targets are for 1.`;
  process.stdout.write(`Measured on ${date}: ${machine}.${caveat}\n`);
  for (const section of SECTIONS.filter((each) => only?.includes(each.name) ?? !each.isOptional)) {
    try {
      const rows = await runSection(section, { scale });
      process.stdout.write(`\n### ${section.title}\n\n${table(rows)}`);
      sections[section.name] = rows.map((row) => ({ ...row, result: resultOf(row) }));
      if (rows.some(hasFailedPeer)) failed.push(section.name);
    } catch (error) {
      console.error(error);
      failed.push(section.name);
    }
    save();
  }
  if (failed.length > 0) throw new SetupError(`Figures are missing from: ${failed.join(', ')}.`);
}
