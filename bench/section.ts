export interface Options {
  /** Multiplies the size of every workload. Targets are for a scale of 1. */
  scale: number;
}

export type Unit = 'ms' | 'bytes' | 'count' | 'fps' | 'times' | 'percent';

export interface PeerFigure {
  name: string;
  /** Null where there is no figure, with the reason in `note`. */
  value: number | null;
  /** The peer had not finished by then. */
  isLowerBound?: boolean;
  note?: string;
  /** Its measure broke, so it may be the better peer. The command then fails. */
  hasFailed?: boolean;
}

/** One line of a table. A measure that breaks throws, and gives no row. */
export interface Row {
  measure: string;
  /** Loopscope's figure. */
  value: number;
  unit: Unit;
  /** Targets for `value`. */
  atMost?: number;
  atLeast?: number;
  /** The same measure of other programs, where less is better. */
  peers?: PeerFigure[];
  /** The target for the best peer's figure over `value`. */
  timesBetter?: number;
}

/** One table of the report. */
export interface Section {
  /** For `--only`. */
  name: string;
  title: string;
  /** Runs only when `--only` names it. */
  isOptional?: boolean;
  /** `folder` is empty, and is removed afterwards. Progress goes to `say`. */
  run(options: Options, folder: string): Promise<Row[]>;
}

export const scaled = (count: number, scale: number) => Math.max(1, Math.round(count * scale));
