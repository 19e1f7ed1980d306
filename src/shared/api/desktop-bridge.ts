import type { ImportNews, ImportProgress } from '../import/outcome.ts';

/** The page's commands that the native menus offer. */
export type MenuCommand =
  | 'run.new'
  | 'agent.new'
  | 'trace.export'
  | 'samples.open'
  | 'tour.start'
  | 'app.palette'
  | 'app.search'
  | 'app.back'
  | 'app.forward'
  | 'app.shortcuts'
  | `go.${'traces' | 'tools' | 'servers' | 'trials' | 'tests' | 'agents' | 'connect'}`;

/** A file that the user gave to the desktop shell. */
export interface OpenedFile {
  path: string;
  name: string;
}

/** What the desktop shell asks of the page. */
export type ShellRequest =
  | { type: 'command'; id: MenuCommand }
  | { type: 'show'; trace: string; step: string | null }
  | { type: 'import'; files: OpenedFile[] };

export type ImportEnding = Exclude<ImportNews, { progress: ImportProgress }>;

/** The native extras that the desktop window adds as `window.loopscopeDesktop`. */
export interface DesktopBridge {
  /** Resolves to null when the dialog is dismissed. */
  chooseAgentFile(): Promise<string | null>;
  /** The chosen files come back as an `import` request. */
  chooseTraceFiles(): void;
  /** Sends a file of an `import` request to the core. No other path is read. */
  importFile(path: string, onProgress: (progress: ImportProgress) => void): Promise<ImportEnding>;
  stopImport(): void;
  /** Earlier requests are given at once. Returns the function that stops listening. */
  onRequest(listener: (request: ShellRequest) => void): () => void;
}
