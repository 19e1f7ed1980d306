import { hash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import type { z } from 'zod';
import { errorCode, fileProblem } from '../files/text-file.ts';

const ABSENT = ['ENOENT', 'ENOTDIR'];

/**
 * Small records that only their owner can read. Each has a file to itself, replaced in one step,
 * so that the app and a command can write at the same time with no lock.
 */
export class RecordFolder<Value> {
  readonly path: string;
  readonly #schema: z.ZodType<Value>;

  constructor(path: string, schema: z.ZodType<Value>) {
    this.path = path;
    this.#schema = schema;
  }

  read(name: string): Value | undefined {
    return this.#readFile(this.#fileOf(name));
  }

  all(): Value[] {
    try {
      return readdirSync(this.path)
        .filter((file) => file.endsWith('.json'))
        .flatMap((file) => this.#readFile(join(this.path, file)) ?? []);
    } catch (error) {
      if (ABSENT.includes(errorCode(error))) return [];
      throw error;
    }
  }

  write(name: string, value: Value): void {
    const file = this.#fileOf(name);
    const draft = `${file}.${process.pid}`;
    try {
      mkdirSync(this.path, { recursive: true, mode: 0o700 });
      writeFileSync(draft, `${JSON.stringify(value)}\n`, { mode: 0o600, flush: true });
      renameSync(draft, file);
    } catch (error) {
      if (existsSync(draft)) rmSync(draft);
      throw fileProblem('write', file, error);
    }
  }

  remove(name: string): void {
    rmSync(this.#fileOf(name), { force: true });
  }

  /** A hash, since a name can hold any character and some disks ignore case. */
  #fileOf(name: string): string {
    return join(this.path, `${hash('sha256', name).slice(0, 32)}.json`);
  }

  /** A damaged record counts as absent, so that writing it again mends it. */
  #readFile(file: string): Value | undefined {
    try {
      return this.#schema.safeParse(JSON.parse(readFileSync(file, 'utf8'))).data;
    } catch (error) {
      if (error instanceof SyntaxError || ABSENT.includes(errorCode(error))) return undefined;
      throw fileProblem('read', file, error);
    }
  }
}
