import { recordingCost } from './core/recording.ts';
import { underLoad } from './core/under-load.ts';
import { growth } from './growth.ts';
import { ingest } from './ingest.ts';
import { hugeList } from './page/huge-list.ts';
import { hugeResult } from './page/huge-result.ts';
import { hugeTrace } from './page/huge-trace.ts';
import { alone, peers } from './peers/section.ts';
import { proxyOverhead } from './proxy-overhead.ts';
import type { Section } from './section.ts';

/** In the order of the report. */
export const SECTIONS: Section[] = [
  // One a line.
  peers,
  alone,
  ingest,
  growth,
  hugeTrace,
  hugeResult,
  hugeList,
  underLoad,
  recordingCost,
  proxyOverhead,
];
