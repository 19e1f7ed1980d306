import { join, split } from 'shlex';

/** No argument can hold this character, so it can stand in for a backslash. */
const STAND_IN = '\0';

/** Splits as a shell does, but keeps the backslashes of a Windows path. Null for an open quote. */
export function splitCommand(line: string): string[] | null {
  const guarded = line
    .replace(/(?<=^|\s)\\(?=\s)/g, '')
    .replace(/\\+(?![\\\s"'])/g, (slashes) => STAND_IN.repeat(slashes.length));
  try {
    return split(guarded).map((word) => word.replaceAll(STAND_IN, '\\'));
  } catch {
    return null;
  }
}

export function joinCommand(words: readonly string[]): string {
  const line = join(words);
  // A backslash between two spaces would read as a pasted line break, so its quote is reopened.
  return line.replace(/(?<=\s)\\(?=\s)/g, "''\\");
}
