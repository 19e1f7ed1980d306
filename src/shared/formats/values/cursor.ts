import type { Note } from '../../trace/decision.ts';
import { repaired } from '../notes.ts';

export class BrokenValue extends Error {
  readonly at: number;
  /** True when the text ended before the value did. */
  readonly open: boolean;

  constructor(problem: string, at: number, open: boolean) {
    super(problem);
    this.at = at;
    this.open = open;
  }
}

/** A place in a text, and the repairs that it took to read that far. */
export class Cursor {
  readonly text: string;
  readonly notes = new Map<string, Note>();
  at: number;

  constructor(text: string, at: number) {
    this.text = text;
    this.at = at;
  }

  get next(): string {
    return this.text.charAt(this.at);
  }

  /** Steps over `literal` if it comes next. */
  take(literal: string): boolean {
    if (!this.text.startsWith(literal, this.at)) return false;
    this.at += literal.length;
    return true;
  }

  /** Steps over a match of a sticky pattern, and returns it. */
  match(pattern: RegExp): string {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text)?.[0] ?? '';
    this.at += found.length;
    return found;
  }

  repair(message: string): void {
    if (!this.notes.has(message)) this.notes.set(message, repaired(message));
  }

  broken(problem: string, at = this.at): BrokenValue {
    return new BrokenValue(problem, at, false);
  }

  unfinished(what: string): BrokenValue {
    return new BrokenValue(`it ends inside ${what}`, this.text.length, true);
  }
}
