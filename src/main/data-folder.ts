import { resolve } from 'node:path';
import envPaths from 'env-paths';

const usualFolders = () => envPaths('loopscope', { suffix: '' });

export function dataFolder(): string {
  return resolve(process.env.LOOPSCOPE_HOME || usualFolders().data);
}

/** The same folder as the launcher's. It holds downloads, and is safe to delete. */
export function cacheFolder(): string {
  return resolve(process.env.LOOPSCOPE_CACHE || usualFolders().cache);
}
