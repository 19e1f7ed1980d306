import { resolve } from 'node:path';
import envPaths from 'env-paths';

export function dataFolder(): string {
  return resolve(process.env.LOOPSCOPE_HOME || envPaths('loopscope', { suffix: '' }).data);
}
