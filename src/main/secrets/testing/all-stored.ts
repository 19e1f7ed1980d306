import { brotliDecompressSync, inflateRawSync, zstdDecompressSync } from 'node:zlib';
import Sqlite from 'better-sqlite3';
import { databasePath } from '../../store/database.ts';
import { bytesUnder } from '../../testing/scratch.ts';

function unpacked(cell: unknown): Buffer[] {
  if (!Buffer.isBuffer(cell)) return [];
  return [inflateRawSync, zstdDecompressSync, brotliDecompressSync].flatMap((expand) => {
    try {
      return [expand(cell)];
    } catch {
      return [];
    }
  });
}

/** Every file of a data folder, and every compressed cell of its database in the clear. */
export function allStored(home: string): string {
  const db = new Sqlite(databasePath(home), { readonly: true });
  const tables = db.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").pluck().all();
  const cells = tables.flatMap((name) => db.prepare(`SELECT * FROM "${name}"`).raw().all().flat());
  db.close();
  return Buffer.concat([bytesUnder(home), ...cells.flatMap(unpacked)]).toString('latin1');
}
