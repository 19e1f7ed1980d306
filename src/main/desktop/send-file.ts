import { open } from 'node:fs/promises';
import { basename } from 'node:path';
import type { ImportEnding } from '../../shared/api/desktop-bridge.ts';
import {
  fileTooLarge,
  MAX_IMPORT_BYTES,
  type ImportNews,
  type ImportProgress,
} from '../../shared/import/outcome.ts';
import { fileProblem } from '../files/text-file.ts';
import type { CoreAddress } from '../server/address.ts';
import { readCoreEvents } from './core-events.ts';

export interface Watching {
  signal: AbortSignal;
  onProgress(progress: ImportProgress): void;
}

/** Streams a file from the disk to the core's importer. */
export async function sendFile(
  core: CoreAddress,
  path: string,
  { signal, onProgress }: Watching,
): Promise<ImportEnding> {
  const name = basename(path);
  const file = await open(path).catch((error: unknown) => {
    throw fileProblem('read', path, error);
  });
  try {
    const stats = await file.stat();
    if (stats.isDirectory()) return { error: `${name} is a folder. Choose the files in it.` };
    if (stats.size > MAX_IMPORT_BYTES) return { error: fileTooLarge(name) };
    let ending: ImportEnding = { error: 'Loopscope stopped before it was done.' };
    await readCoreEvents(core, {
      path: `import?name=${encodeURIComponent(name)}`,
      body: file.createReadStream(),
      signal,
      onData(data) {
        const news: ImportNews = JSON.parse(data);
        if ('progress' in news) onProgress(news.progress);
        else ending = news;
      },
    });
    return ending;
  } finally {
    await file.close();
  }
}
