import { statSync } from 'node:fs';

/** For `test.runIf`, where a test needs signals, process groups, `sh` or a file's mode. */
export const isPosix = process.platform !== 'win32';

/** Windows has no modes. There, a file is guarded by the access list of the user's folder. */
export const isOwnerOnly = (path: string): boolean =>
  (statSync(path).mode & (isPosix ? 0o077 : 0)) === 0;
