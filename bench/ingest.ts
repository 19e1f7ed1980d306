import { say } from '../bin/launcher/messages.js';
import { measure, type Figures } from './measure.ts';
import type { Row, Section, Unit } from './section.ts';
import { bareLoop } from './subjects/bare-loop.ts';
import { loopscope } from './subjects/loopscope.ts';
import { WORKLOADS } from './workloads.ts';

const MEASURES: [label: string, figure: keyof Figures, unit: Unit][] = [
  ['until all is queryable', 'queryableMs', 'ms'],
  ['CPU time', 'cpuMs', 'ms'],
  ['disk', 'diskBytes', 'bytes'],
  ['search', 'searchMs', 'ms'],
  ['peak memory', 'peakBytes', 'bytes'],
];

export const ingest: Section = {
  name: 'ingest',
  title: 'Beside a bare loop',
  isOptional: true,
  async run({ scale }) {
    const rows: Row[] = [];
    for (const generate of Object.values(WORKLOADS)) {
      const workload = generate(scale);
      say(`Sending ${workload.name}.`);
      const [own, bare] = [await measure(loopscope, workload), await measure(bareLoop, workload)];
      for (const [label, figure, unit] of MEASURES) {
        const [value, peers] = [own[figure], [{ name: bareLoop.name, value: bare[figure] }]];
        if (value !== null)
          rows.push({ measure: `${workload.name}: ${label}`, value, unit, peers });
      }
    }
    return rows;
  },
};
