import type { Database } from './database.ts';

export function catalogueOperations(_db: Database) {
  return {};
}
