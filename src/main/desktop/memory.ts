import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';

const whole = z.number().int();

export const pageSettingsSchema = z.array(z.tuple([z.string(), z.string()]));

/** A damaged field falls back by itself. */
const rememberedSchema = z.object({
  bounds: z.object({ x: whole, y: whole, width: whole, height: whole }).nullable().catch(null),
  isMaximized: z.boolean().catch(false),
  /** Newest first. */
  recentFiles: z.array(z.string()).catch([]),
  /** Where the open and save dialogs start. */
  lastFolder: z.string().nullable().catch(null),
  page: z.object({ origin: z.string(), settings: pageSettingsSchema }).nullable().catch(null),
});

export type Remembered = z.infer<typeof rememberedSchema>;

function read(path: string): Remembered {
  try {
    return rememberedSchema.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    return rememberedSchema.parse({});
  }
}

/** What the window keeps from one launch to the next. */
export class Memory {
  readonly #path: string;
  #now: Remembered;

  constructor(folder: string) {
    this.#path = join(folder, 'state.json');
    this.#now = read(this.#path);
  }

  get now(): Readonly<Remembered> {
    return this.#now;
  }

  keep(change: Partial<Remembered>): void {
    this.#now = { ...this.#now, ...change };
    try {
      writeFileSync(`${this.#path}.draft`, JSON.stringify(this.#now), { mode: 0o600 });
      renameSync(`${this.#path}.draft`, this.#path);
    } catch {
      // A full disk must not keep a file from opening, or the window from closing.
    }
  }
}
