import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { databasePath } from '../../src/main/store/database.ts';
import { messageOf } from '../../src/shared/errors.ts';
import { seededRandom } from '../../src/shared/experiment/random.ts';
import { checkFolder, listFolder, scratch } from './check-folder.ts';
import { killBackup, killCreation, killMigration } from './kill-migration.ts';
import { killAppImport, killAppRun, killCommandImport, killCommandRun } from './kill-rounds.ts';
import { killIngest, killLongImport, type Importable, type Kill } from './kill-rounds.ts';
import { succeed } from './product.ts';
import { conversation, conversations, SAMPLE } from './workloads.ts';

const LANES = 2;
const MAX_MISSES = 30;

/** They take turns, so the first four are one of each kind. */
const TARGETS: [name: string, Kill][] = [
  ['A run in the app', killAppRun],
  ['An import of the command', killCommandImport],
  ['OTLP ingest', killIngest],
  ['A migration', killMigration],
  ['Creating the database', killCreation],
  ['A run of the command', killCommandRun],
  ['An import in the app', killAppImport],
  ["A migration's backup", killBackup],
  ['OTLP ingest', killIngest],
  ['An import of a long trace', killLongImport],
];

export interface KillCount {
  kills: number;
  /** Kills that came after the work. They were checked too, and then made again. */
  late: number;
  /** Steps, events, traces or spans that had been shown or acknowledged, and were found again. */
  found: number;
}

function once<Value>(make: () => Value): () => Value {
  let made: Value | undefined;
  return () => (made ??= make());
}

async function writeLog(home: string, text: string): Promise<Importable> {
  const path = `${home}.jsonl`;
  writeFileSync(path, text);
  await succeed({ home }, 'import', SAMPLE, path);
  return { path, whole: await listFolder(home) };
}

async function writeLong(home: string, seed: number): Promise<Importable[]> {
  const log = await writeLog(home, conversation(seed, 1000));
  const [newest = ''] = log.whole.keys();
  const path = `${home}.loopscope`;
  await succeed({ home }, 'export', newest, '-o', path);
  return [log, { ...log, path }];
}

/** Rejects at the first kill that loses or damages something. */
export async function runKills(total: number, seed: number, onKill = () => {}) {
  using template = scratch();
  await succeed({ home: template.path }, 'import', SAMPLE);
  const earlier = await checkFolder(template.path);
  const files = {
    log: once(() => writeLog(join(template.path, 'log'), conversations(seed, 20))),
    long: once(() => writeLong(join(template.path, 'long'), seed)),
  };

  const counts = new Map<string, KillCount>();
  async function killOnce(number: number, [name, kill]: (typeof TARGETS)[number]): Promise<void> {
    const count = counts.get(name) ?? { kills: 0, late: 0, found: 0 };
    counts.set(name, count);
    const random = seededRandom(seed, number);
    const below = (limit: number) => Math.floor(random() * limit);
    for (let misses = 0; misses < MAX_MISSES; misses++, count.late++) {
      using home = scratch();
      copyFileSync(databasePath(template.path), databasePath(home.path));
      const found = await kill({ home: home.path, earlier, ...files, below });
      if (found === null) continue;
      count.kills++;
      count.found += found;
      return onKill();
    }
    throw new Error(`${MAX_MISSES} kills in a row came after the work.`);
  }

  let next = 0;
  async function lane(): Promise<void> {
    while (next < total) {
      const number = next++;
      const target = TARGETS[number % TARGETS.length] as (typeof TARGETS)[number];
      await killOnce(number, target).catch((cause: unknown) => {
        next = total;
        throw new Error(`Kill ${number + 1} (${target[0]}): ${messageOf(cause)}`, { cause });
      });
    }
  }
  const lanes = Array.from({ length: LANES }, lane);
  await Promise.allSettled(lanes);
  await Promise.all(lanes);
  return counts;
}
