import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { editsSchema, type Edits } from '../../shared/agent/agent.ts';
import type { TraceSummary } from '../../shared/trace/summary.ts';
import { TRACE_FILE_EXTENSION } from '../../shared/trace/trace-file.ts';
import { installPath } from '../install-paths.ts';
import type { Store } from '../store/store.ts';

export async function addSamples(store: Store): Promise<TraceSummary[]> {
  const folder = installPath('resources', 'samples');
  const names = (await readdir(folder)).filter((name) => name.endsWith(TRACE_FILE_EXTENSION));
  const samples: TraceSummary[] = [];
  // The list shows the newest first, so the first sample goes in last.
  for (const name of names.toSorted().toReversed()) {
    samples.unshift(await store.import(await readFile(join(folder, name)), name, 'sample'));
  }
  return samples;
}

/** `scripts/record-tour.ts` makes the recording. */
export async function addTour(store: Store): Promise<{ id: string; edits: Edits }> {
  const recording = await readFile(installPath('resources', 'tour', 'tokyo.loopscope'));
  const edits = await readFile(installPath('resources', 'examples', 'weather.edits.json'), 'utf8');
  const { id } = await store.import(recording, "The tour's recording", 'sample');
  return { id, edits: editsSchema.parse(JSON.parse(edits)) };
}
