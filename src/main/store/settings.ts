import type { Breakpoint } from '../../shared/debug/breakpoint.ts';
import type { Database } from './database.ts';

export function settingOperations(db: Database) {
  return {
    breakpoints(): Breakpoint[] {
      const row = db.get<{ json: string }>("SELECT json FROM settings WHERE name = 'breakpoints'");
      return row ? JSON.parse(row.json) : [];
    },
    setBreakpoints: (breakpoints: Breakpoint[]) =>
      void db.run(
        "INSERT OR REPLACE INTO settings VALUES ('breakpoints', ?)",
        JSON.stringify(breakpoints),
      ),
  };
}
