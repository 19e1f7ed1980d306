import { realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';

/**
 * The temporary folder is behind a link on macOS, and can have a short 8.3 name on Windows. A path
 * that a test made would then differ from the one that a program reports.
 */
export function useRealTempFolder(): void {
  const folder = realpathSync.native(tmpdir());
  Object.assign(process.env, { TMPDIR: folder, TEMP: folder, TMP: folder });
}
