import type { Database } from './database.ts';

export function experimentOperations(_db: Database) {
  return {};
}
