import { existsSync } from 'node:fs';
import { lstat, readFile, readlink, symlink, writeFile } from 'node:fs/promises';
import { InputError } from '../../shared/errors.ts';
import { errorCode, fileProblem } from '../files/text-file.ts';

async function writerOf(path: string): Promise<() => Promise<void>> {
  const stats = await lstat(path);
  if (stats.isSymbolicLink()) {
    const target = await readlink(path);
    return () => symlink(target, path);
  }
  const bytes = await readFile(path);
  return () => writeFile(path, bytes, { flag: 'wx', mode: stats.mode });
}

/** Runs `remove`, and returns the way to put the file back byte for byte if that deleted it. */
export async function removeKeepingCopy(
  path: string,
  remove: () => Promise<unknown>,
): Promise<{ restore(): Promise<void> }> {
  // A file that cannot be read can still be removed.
  const write = await writerOf(path).catch(() => null);
  await remove();
  const wasDeleted = !existsSync(path);
  return {
    async restore() {
      if (!wasDeleted) return;
      if (!write) throw new InputError(`${path} could not be read, so no copy of it was kept.`);
      await write().catch((error: unknown) => {
        if (errorCode(error) !== 'EEXIST') throw fileProblem('write', path, error);
        throw new InputError(`Another file has been saved as ${path} since.`);
      });
    },
  };
}
