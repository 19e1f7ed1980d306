import type { Workload } from '../workloads.ts';

/** A program that has been started on a folder with no traces, and is ready for requests. */
export interface Running {
  /** The process whose CPU time counts, with its descendants. */
  pid: number;
  /** Resolves once the body is acknowledged, and rejects if any of it is refused. */
  send(body: Uint8Array<ArrayBuffer>): Promise<void>;
  /** Whether a query shows every span of the workload. */
  hasAll(workload: Workload): Promise<boolean>;
  /** How many traces have the word. */
  search(word: string): Promise<number>;
  /** Leaves all that it stored in its folder. */
  stop(): Promise<void>;
}

/** One column of the results. */
export interface Subject {
  name: string;
  start(folder: string): Promise<Running>;
}

/** Where a program's page shows what, as addresses and CSS selectors. */
export interface Screens {
  homeUrl: string;
  /** A link or button that the first screen is drawn with. */
  homeControl: string;
  /** Of the workload's first trace. */
  traceUrl(): Promise<string>;
  /** In each row of the step list, the part with the step's name. */
  stepNames: string;
  /** The pane that shows the selected step. */
  details: string;
  /** Where the page leaves out the rest of a larger trace. */
  mostSteps?: number;
  blockedUrls?: string[];
}

/** A server with a page. */
export interface App extends Subject {
  start(folder: string): Promise<Running & { screens: Screens }>;
}
