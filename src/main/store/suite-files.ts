import type { Database } from './database.ts';

export function suiteOperations(_db: Database) {
  return {};
}
