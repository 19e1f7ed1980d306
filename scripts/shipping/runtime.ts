import { cpSync, existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { User } from './user.ts';

export const AS_NODE = { ELECTRON_RUN_AS_NODE: '1' };

export async function versionsOf(user: User, electron: string) {
  const json = await user.run([electron, '-p', 'JSON.stringify(process.versions)'], AS_NODE);
  const versions: { electron: string; node: string } = JSON.parse(json);
  return { ...versions, canRunCore: parseInt(versions.node) >= 22 };
}

export const appSlotOf = (electron: string) => join(dirname(electron), 'resources', 'app');

/** A runtime with an app inside starts only that app. Returns a copy without it, or else null. */
export function emptiedRuntime(user: User, electron: string): string | null {
  const slot = appSlotOf(electron);
  if (!existsSync(slot)) return null;
  const filter = (path: string) => path !== slot;
  cpSync(dirname(electron), user.path('runtime'), { recursive: true, filter });
  return user.path('runtime', basename(electron));
}
