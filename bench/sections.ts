import { ingest } from './ingest.ts';
import { proxyOverhead } from './proxy-overhead.ts';
import type { Section } from './section.ts';

/** In the order of the report. */
export const SECTIONS: Section[] = [
  // One a line.
  ingest,
  proxyOverhead,
];
