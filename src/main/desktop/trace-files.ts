import { existsSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { app, dialog, type DownloadItem } from 'electron';
import type { ImportEnding } from '../../shared/api/desktop-bridge.ts';
import { messageOf } from '../../shared/errors.ts';
import { TRACE_FILE_EXTENSION } from '../../shared/trace/trace-file.ts';
import { sendFile, type Watching } from './send-file.ts';
import { askPage, type Shell } from './shell.ts';

const MAX_RECENT_FILES = 10;
const TRACE_EXTENSIONS = [TRACE_FILE_EXTENSION.slice(1), 'json', 'jsonl', 'ndjson', 'gz', 'pb'];

export const ALL_FILES = { name: 'All files', extensions: ['*'] };

/** Opening and saving trace files, and the list of recent ones. */
export class TraceFiles {
  readonly #shell: Shell;
  readonly #onRecentChange: () => void;
  /** The page can have these read, and no others. */
  readonly #opened = new Set<string>();

  constructor(shell: Shell, onRecentChange: () => void) {
    this.#shell = shell;
    this.#onRecentChange = onRecentChange;
    shell.window.webContents.session.on('will-download', (_, item) => this.#save(item));
  }

  get recent(): readonly string[] {
    return this.#shell.memory.now.recentFiles;
  }

  async choose(): Promise<void> {
    const { window, memory } = this.#shell;
    const { filePaths } = await dialog.showOpenDialog(window, {
      title: 'Open trace files',
      defaultPath: memory.now.lastFolder ?? undefined,
      properties: ['openFile', 'multiSelections'],
      // A file's format is told from its content, so no name is ruled out at first.
      filters: [ALL_FILES, { name: 'Traces', extensions: TRACE_EXTENSIONS }],
    });
    if (filePaths[0]) memory.keep({ lastFolder: dirname(filePaths[0]) });
    this.open(filePaths);
  }

  /** The page imports them, so that progress and problems show as they do for a dropped file. */
  open(paths: readonly string[]): void {
    if (paths.length === 0) return;
    for (const path of paths) this.#opened.add(path);
    const files = paths.map((path) => ({ path, name: basename(path) }));
    askPage(this.#shell, { type: 'import', files });
  }

  async import(path: string, watching: Watching): Promise<ImportEnding> {
    if (!this.#opened.has(path)) return { error: 'That file was not opened in Loopscope.' };
    const ending = await sendFile(this.#shell.core, path, watching).catch((error: unknown) => ({
      error: messageOf(error),
    }));
    if ('outcome' in ending) this.addRecent(path);
    else if (!existsSync(path)) this.#setRecent(this.#recentBut(path));
    return ending;
  }

  addRecent(path: string): void {
    // The Dock's and the task bar's list.
    app.addRecentDocument(path);
    this.#setRecent([path, ...this.#recentBut(path)].slice(0, MAX_RECENT_FILES));
  }

  clearRecent(): void {
    app.clearRecentDocuments();
    this.#setRecent([]);
  }

  #recentBut(path: string): string[] {
    return this.recent.filter((other) => other !== path);
  }

  #setRecent(recentFiles: string[]): void {
    this.#shell.memory.keep({ recentFiles });
    this.#onRecentChange();
  }

  /** Whatever the page offers as a download goes through the system's save dialog. */
  #save(item: DownloadItem): void {
    const { memory } = this.#shell;
    const name = item.getFilename();
    const extension = extname(name).slice(1);
    const ownKind = { name: `.${extension} files`, extensions: [extension] };
    item.setSaveDialogOptions({
      title: 'Save',
      defaultPath: join(memory.now.lastFolder ?? app.getPath('downloads'), name),
      filters: extension ? [ownKind, ALL_FILES] : [ALL_FILES],
      properties: ['createDirectory', 'showOverwriteConfirmation'],
    });
    item.once('done', (_, state) => {
      const path = item.getSavePath();
      if (state === 'interrupted') {
        dialog.showErrorBox(`${name} was not saved`, `${path} could not be written.`);
      }
      if (state !== 'completed') return;
      memory.keep({ lastFolder: dirname(path) });
      if (path.endsWith(TRACE_FILE_EXTENSION)) this.addRecent(path);
    });
  }
}
