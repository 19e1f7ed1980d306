import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { say } from '../bin/launcher/messages.js';
import { measure, type Figures } from './measure.ts';
import { formatFigure } from './report.ts';
import type { Row, Section, Unit } from './section.ts';
import { loopscope } from './subjects/loopscope.ts';
import { onDisk, SHAPES, type Shape } from './workloads.ts';

const TIMES = 10;
const MOST_GROWTH = 12;

const GROWN: [shape: (scale: number) => Shape, factor: number][] = [
  [SHAPES.many, TIMES],
  // Every turn resends the history, so this many times the turns send ten times the bytes.
  [SHAPES.long, 3.22],
  [SHAPES.wide, TIMES],
];

const MEASURES: [label: string, figure: keyof Figures, unit: Unit][] = [
  ['time', 'queryableMs', 'ms'],
  ['peak memory', 'peakBytes', 'bytes'],
  ['disk', 'diskBytes', 'bytes'],
];

async function store(shape: Shape, scratch: string) {
  const folder = join(scratch, 'requests');
  const workload = onDisk(shape, folder);
  say(`Sending ${formatFigure(workload.bytes, 'bytes')} of ${shape.name}.`);
  const figures = await measure(loopscope, workload);
  rmSync(folder, { recursive: true });
  return { ...figures, name: shape.name };
}

export const growth: Section = {
  name: 'growth',
  title: 'At ten times each workload',
  async run({ scale }, folder) {
    const rows: Row[] = [];
    for (const [shape, factor] of GROWN) {
      const small = await store(shape(scale), folder);
      const large = await store(shape(scale * factor), folder);
      for (const [label, figure, unit] of MEASURES) {
        const [from, to] = [small[figure], large[figure]];
        if (from === null || to === null) continue;
        const change = `${formatFigure(from, unit)} to ${formatFigure(to, unit)}`;
        const name = `${small.name}: ${label}, from ${change}`;
        rows.push({ measure: name, value: to / from, unit: 'times', atMost: MOST_GROWTH });
      }
    }
    return rows;
  },
};
