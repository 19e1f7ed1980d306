import { Command, Option } from 'commander';
import { ensureBuild } from '../../bin/launcher/build.js';
import { SetupError } from '../../bin/launcher/messages.js';
import { wholeNumber } from '../../src/main/cli/commands/options.ts';
import { messageOf } from '../../src/shared/errors.ts';
import * as disks from './bad-disks.ts';
import { BAD_FILES, checkBadFile } from './bad-files.ts';
import { checkEachPage } from './bad-pages.ts';
import { checkMigratedUnderApp } from './failing-app.ts';
import { runKills } from './kills.ts';
import { writeAtOnce } from './writers.ts';

const WRITER_ROUNDS = 3;
const WRITER_SIZE = 25;

interface Options {
  kills: number;
  seed: number;
  only: string[];
}

/** What a check returns is printed under its name. */
type Check = [name: string, run: () => Promise<string | void>];

async function describeKills({ kills, seed }: Options): Promise<string> {
  let done = 0;
  const onKill = () => void (process.stderr.isTTY && process.stderr.write(`${++done}\r`));
  const counts = await runKills(kills, seed, onKill);
  const row = (name: string, ...figures: (number | string)[]) =>
    name.padEnd(26) + figures.map((figure) => String(figure).padStart(18)).join('');
  return [
    row('During', 'Kills', 'Late, and redone', 'Shown, and found'),
    ...[...counts].map(([name, count]) => row(name, count.kills, count.late, count.found)),
  ].join('\n');
}

async function describeWriters(): Promise<string> {
  const { traces, deleted } = await writeAtOnce(WRITER_SIZE);
  return `${traces} traces are whole, and ${deleted} deleted meanwhile`;
}

const SECTIONS: Record<string, (options: Options) => Check[]> = {
  kills: (options) => [
    [`${options.kills} kills, seed ${options.seed}`, () => describeKills(options)],
  ],
  writers: () => Array(WRITER_ROUNDS).fill(['The app and eight commands at once', describeWriters]),
  files: () => [
    ...BAD_FILES.map((bad): Check => [`The database ${bad[0]}`, () => checkBadFile(bad)]),
    ['Each page of the database is damaged in turn', checkEachPage],
    ['The database is migrated under the app', checkMigratedUnderApp],
  ],
  disks: () => [
    ['The disk is full at the start', disks.checkFullDiskAtStart],
    ['The disk fills under an import and a run', disks.checkDiskFillingUnderCommands],
    ['The disk fills under the app', disks.checkDiskFillingUnderApp],
    ['The disk is read-only', disks.checkReadOnlyDisk],
    ['The folder is read-only', disks.checkReadOnlyFolder],
  ],
};

function readOptions(args: string[]): Options {
  const names = Object.keys(SECTIONS);
  return new Command('npm run faults --')
    .description('Kills, crowds and starves the built product, and checks that nothing is lost.')
    .option('--kills <n>', 'how many times to kill -9', wholeNumber(1), 200)
    .option('--seed <n>', 'chooses the moments of the kills', wholeNumber(0, 1000), 1)
    .addOption(
      new Option('--only <sections...>', 'what to run').choices(names).default(names, 'all'),
    )
    .parse(args, { from: 'user' })
    .opts<Options>();
}

export async function checkFaults(args: string[]): Promise<void> {
  const options = readOptions(args);
  await ensureBuild();
  let failures = 0;
  for (const [name, run] of options.only.flatMap((section) => SECTIONS[section]?.(options) ?? [])) {
    const [mark, details] = await run().then(
      (text) => ['✓', text],
      (error: unknown) => {
        if (error instanceof disks.LeftOut) return ['-', `Left out: ${error.message}.`];
        failures++;
        return ['✗', messageOf(error)];
      },
    );
    console.log(`${mark} ${name}${details ? `\n${details}`.replaceAll('\n', '\n    ') : ''}`);
  }
  if (failures > 0) throw new SetupError(`${failures} of the checks failed.`);
}
