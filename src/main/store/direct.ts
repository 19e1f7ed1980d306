import { explainDatabaseError } from './database.ts';
import { openOperations, type Access, type Operations } from './operations.ts';

/** Runs operations on this thread, which they block. The first of them opens the database. */
export function directOperations(home: string, access: Access) {
  let operations: Operations | undefined;
  return (name: keyof Operations, args: unknown[]): unknown => {
    try {
      operations ??= openOperations(home, access);
      return Reflect.apply(operations[name], undefined, args);
    } catch (error) {
      throw explainDatabaseError(error, home);
    }
  };
}
