import { create } from 'zustand';
import { messageOf } from '../../shared/errors.ts';
import {
  describeImported,
  fileTooLarge,
  MAX_IMPORT_BYTES,
  type ImportNews,
  type ImportOutcome,
  type ImportProgress,
} from '../../shared/import/outcome.ts';
import { post, readEvents } from '../data/client.ts';
import { navigate } from '../state/view.ts';
import { showDone, showError } from '../ui/toast.tsx';

export interface RunningImport extends ImportProgress {
  name: string;
  /** Which file of how many, from 1. */
  place: [number, number];
  stop(): void;
}

export type Damaged = Pick<ImportOutcome, 'problems' | 'problemCount'> & { name: string };

/** A file that the desktop shell sends to the core, since the page cannot read it. */
export interface Upload {
  name: string;
  send(signal: AbortSignal, onProgress: (progress: ImportProgress) => void): Promise<ImportOutcome>;
}

interface Imports {
  running: RunningImport | null;
  /** Shown until the user dismisses them. */
  damaged: Damaged[];
}

export const useImports = create<Imports>(() => ({ running: null, damaged: [] }));

let queue = Promise.resolve();

async function upload(
  file: File | Upload,
  signal: AbortSignal,
  onProgress: (progress: ImportProgress) => void,
): Promise<ImportOutcome> {
  if ('send' in file) return file.send(signal, onProgress);
  if (file.size > MAX_IMPORT_BYTES) throw new Error(fileTooLarge(file.name));
  // A dropped folder is a file that cannot be read.
  await new Response(file.slice(0, 1)).arrayBuffer().catch(() => {
    throw new Error(`${file.name} cannot be read. If it is a folder, choose the files in it.`);
  });
  const news: ImportNews[] = [];
  const response = await post(`import?name=${encodeURIComponent(file.name)}`, file, signal);
  await readEvents(response, (data) => {
    const next: ImportNews = JSON.parse(data);
    if ('progress' in next) onProgress(next.progress);
    else news.push(next);
  });
  const [last] = news;
  if (last && 'outcome' in last) return last.outcome;
  throw new Error(last && 'error' in last ? last.error : 'Loopscope stopped before it was done.');
}

/** A file that is refused does not keep the others out. */
async function importEach(files: readonly (File | Upload)[]): Promise<void> {
  const stopping = new AbortController();
  const traces: ImportOutcome['traces'][] = [];
  useImports.setState({ damaged: [] });
  for (const [index, file] of files.entries()) {
    const { name } = file;
    const stop = () => stopping.abort();
    const show = (progress: ImportProgress) =>
      useImports.setState({
        running: { ...progress, name, place: [index + 1, files.length], stop },
      });
    show({ fraction: null, traces: 0 });
    try {
      const outcome = await upload(file, stopping.signal, show);
      traces.push(outcome.traces);
      if (outcome.problemCount === 0) continue;
      useImports.setState(({ damaged }) => ({ damaged: [...damaged, { ...outcome, name }] }));
    } catch (error) {
      if (stopping.signal.aborted) break;
      const message = messageOf(error);
      showError(message.includes(name) ? message : `${name}: ${message}`);
    }
  }
  useImports.setState({ running: null });
  const all = traces.flat();
  if (stopping.signal.aborted) showDone('Import stopped. The traces that were whole are kept.');
  else if (all[0]) {
    showDone(describeImported(all));
    navigate({ trace: all[0].id });
  }
}

export function importTraceFiles(files: readonly (File | Upload)[]): void {
  queue = queue.then(() => importEach(files));
}
