import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { SuiteEntry } from '../../shared/api/suite-calls.ts';
import { messageOf } from '../../shared/errors.ts';
import type { SuiteCase } from '../../shared/suite/suite.ts';
import { rewriteJsonText } from '../files/json-text.ts';
import { writeTextFile } from '../files/text-file.ts';
import { fullPath, libraryFiles } from '../files/user-paths.ts';
import { installPath } from '../install-paths.ts';
import type { Store } from '../store/store.ts';
import { agentPathFrom, createSuite } from './change-suite.ts';
import { readSuiteFile, suiteNameFromPath } from './suite-file.ts';

const EXAMPLE_FILE = 'weather.suite.json';
const MAX_STEM_LENGTH = 60;

export interface SuiteToCreate {
  name: string;
  agentPath: string;
  path?: string | undefined;
}

/** The suites that the app offers: files in the data folder, and others that were run or added. */
export class SuiteLibrary {
  readonly #folder: string;
  readonly #agentsFolder: string;
  readonly #store: Store;
  #prepared: Promise<void> | undefined;

  constructor(home: string, agentsFolder: string, store: Store) {
    this.#folder = join(home, 'suites');
    this.#agentsFolder = agentsFolder;
    this.#store = store;
  }

  /** A new data folder gets the example, once, so that removing it lasts. */
  async #addExample(): Promise<void> {
    if (!(await mkdir(this.#folder, { recursive: true, mode: 0o700 }))) return;
    const { text, suite } = await readSuiteFile(installPath('resources', 'examples', EXAMPLE_FILE));
    const agentPath = join(this.#agentsFolder, suite.agent);
    if (!existsSync(agentPath)) return;
    const path = join(this.#folder, EXAMPLE_FILE);
    const agent = agentPathFrom(path, agentPath);
    await writeTextFile(path, rewriteJsonText(text, suite, { ...suite, agent }));
  }

  #prepare(): Promise<void> {
    // The other suites are still of use without the example.
    return (this.#prepared ??= this.#addExample().catch(() => undefined));
  }

  async list(): Promise<SuiteEntry[]> {
    await this.#prepare();
    const paths = await libraryFiles(this.#folder, await this.#store.suiteFiles());
    const entries = await Promise.all(paths.map((path) => this.#entry(path)));
    return entries.toSorted((a, b) => a.name.localeCompare(b.name));
  }

  async add(typedPath: string): Promise<SuiteEntry> {
    const { path } = await readSuiteFile(fullPath(typedPath, 'suite file'));
    await this.#store.addSuiteFile(path);
    return this.#entry(path);
  }

  /** Unless told where, it goes beside its agent, so that both can go into one repository. */
  async create(wanted: SuiteToCreate, cases: readonly SuiteCase[] = []): Promise<SuiteEntry> {
    await this.#prepare();
    const path =
      wanted.path === undefined ? this.#freePath(wanted) : fullPath(wanted.path, 'suite file');
    await createSuite(path, { ...wanted, cases });
    return this.add(path);
  }

  async remove(path: string): Promise<void> {
    await this.#store.removeSuiteFile(path);
    if (dirname(path) === this.#folder) await rm(path, { force: true });
  }

  #freePath({ name, agentPath }: SuiteToCreate): string {
    const folder = dirname(agentPath) === this.#agentsFolder ? this.#folder : dirname(agentPath);
    const words = name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['tests'];
    const stem = [...words.join('-')].slice(0, MAX_STEM_LENGTH).join('');
    for (let copy = 1; ; copy++) {
      const path = join(folder, `${stem}${copy > 1 ? `-${copy}` : ''}.suite.json`);
      if (!existsSync(path)) return path;
    }
  }

  async #entry(path: string): Promise<SuiteEntry> {
    const place = { path, managed: dirname(path) === this.#folder };
    try {
      const { name, agentPath, suite } = await readSuiteFile(path);
      return { ...place, name, agentPath, cases: suite.cases.length, problem: null };
    } catch (error) {
      const problem = messageOf(error);
      return { ...place, name: suiteNameFromPath(path), agentPath: null, cases: 0, problem };
    }
  }
}
