import { join } from 'node:path';
import { say } from '../../bin/launcher/messages.js';
import type { Row, Section } from '../section.ts';
import { loopscope } from '../subjects/loopscope.ts';
import { mlflow } from '../subjects/mlflow.ts';
import { phoenix } from '../subjects/phoenix.ts';
import type { App } from '../subjects/subject.ts';
import { median } from '../timing.ts';
import { WORKLOADS } from '../workloads.ts';
import { tryApp, type Figure, type Trial } from './trial.ts';

type Choice = (trials: Trial[]) => Figure | undefined;

/** Null for a peer whose measures broke. */
type PeerTrials = [name: string, trials: Trial[] | null];

const FAILED: Figure = { value: null, note: 'failed', hasFailed: true };
const [MANY, LONG, WIDE] = [0, 1, 2];

const of =
  (workload: number, measure: keyof Trial): Choice =>
  (trials) =>
    trials[workload]?.[measure];

const medianOf =
  (measure: keyof Trial): Choice =>
  (trials) => {
    const values = trials.flatMap((trial) => trial[measure]?.value ?? []);
    return { value: values.length > 0 ? median(values) : null };
  };

const ROWS: [measure: string, Choice, Omit<Row, 'measure' | 'value'>][] = [
  ['Many: until all is queryable', of(MANY, 'queryable'), { unit: 'ms', timesBetter: 8 }],
  ['Many: CPU time', of(MANY, 'cpu'), { unit: 'ms' }],
  ['Long: until all is queryable', of(LONG, 'queryable'), { unit: 'ms' }],
  ['Wide: until all is queryable', of(WIDE, 'queryable'), { unit: 'ms' }],
  ['Many: disk', of(MANY, 'disk'), { unit: 'bytes', timesBetter: 15 }],
  ['Long: disk', of(LONG, 'disk'), { unit: 'bytes', timesBetter: 50 }],
  ['Long: open', of(LONG, 'open'), { unit: 'ms', timesBetter: 10, atMost: 1000 }],
  ['Wide: open', of(WIDE, 'open'), { unit: 'ms', timesBetter: 10, atMost: 1000 }],
  ['Wide: click to details', of(WIDE, 'click'), { unit: 'ms', timesBetter: 5, atMost: 100 }],
  ['Search', of(MANY, 'search'), { unit: 'ms', timesBetter: 10 }],
  ['Start to usable', medianOf('start'), { unit: 'ms', timesBetter: 4 }],
  ['Idle memory', medianOf('idle'), { unit: 'bytes', timesBetter: 3 }],
];

/** Loopscope must finish everything. Only a peer's figure can be a lower bound. */
export function compare(own: Trial[], others: readonly PeerTrials[]): Row[] {
  return ROWS.flatMap(([measure, pick, row]) => {
    const figure = pick(own);
    if (!figure || figure.isLowerBound || figure.note)
      throw new Error(`Loopscope did not finish "${measure}".`);
    if (figure.value === null) return [];
    const peers = others.map(([name, trials]) => ({
      name,
      value: null,
      ...(trials ? pick(trials) : FAILED),
    }));
    return { measure, value: figure.value, ...row, peers };
  });
}

function beside(...apps: App[]): Section['run'] {
  return async ({ scale }, folder) => {
    say('Generating the workloads.');
    const workloads = [WORKLOADS.many(scale), WORKLOADS.long(scale), WORKLOADS.wide(scale)];
    const own = await tryApp(loopscope, workloads, join(folder, loopscope.name));
    // Fails now, and not after the peers' minutes.
    compare(own, []);
    const others: PeerTrials[] = [];
    for (const app of apps) {
      const trying = tryApp(app, workloads, join(folder, app.name));
      others.push([app.name, (await trying.catch(console.error)) ?? null]);
    }
    return compare(own, others);
  };
}

export const peers: Section = {
  name: 'peers',
  title: 'Beside Phoenix and MLflow',
  run: beside(phoenix, mlflow),
};

/** The same measures without the peers, for tuning. */
export const alone: Section = {
  name: 'alone',
  title: 'Without the peers',
  isOptional: true,
  run: beside(),
};
