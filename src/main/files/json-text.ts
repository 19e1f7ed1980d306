import { isDeepStrictEqual } from 'node:util';
import {
  applyEdits,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type JSONPath,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import { InputError } from '../../shared/errors.ts';
import { isJsonObject } from '../../shared/json.ts';
import { MAX_JSON_DEPTH } from '../../shared/limits.ts';
import { modifyKeepingComments } from './keep-comments.ts';

function placeOf(text: string, offset: number): string {
  const lines = text.slice(0, offset).split(/\r\n|\r|\n/);
  return `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
}

function repeatedKey(node: Node, depth = 0): Node | undefined {
  const isContainer = node.type === 'object' || node.type === 'array';
  if (isContainer && depth >= MAX_JSON_DEPTH) throw new RangeError();
  const seen = new Set<unknown>();
  for (const child of node.children ?? []) {
    const key = node.type === 'object' ? child.children?.[0] : undefined;
    if (key && seen.has(key.value)) return key;
    seen.add(key?.value);
    const nested = repeatedKey(child, depth + Number(isContainer));
    if (nested) return nested;
  }
  return undefined;
}

function parseStrictly(text: string, name: string): unknown {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error || !tree) {
    if (text.trim() === '') throw new InputError(`${name} is empty.`);
    const cause = error ? printParseErrorCode(error.error).replace(/\B[A-Z]/g, ' $&') : 'No value';
    const place = placeOf(text, error?.offset ?? 0);
    throw new InputError(`${name} is not valid JSON: ${cause.toLowerCase()} at ${place}.`);
  }
  const repeated = repeatedKey(tree);
  if (repeated) {
    const place = placeOf(text, repeated.offset);
    throw new InputError(`${name} gives "${repeated.value}" twice (${place}). Keep one.`);
  }
  // The parser's objects have no prototype.
  return structuredClone(getNodeValue(tree));
}

/** JSON with comments and trailing commas. Errors name the line. */
export function parseJsonText(text: string, name: string): unknown {
  try {
    return parseStrictly(text, name);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new InputError(`${name} is nested too deeply: the limit is ${MAX_JSON_DEPTH} levels.`);
  }
}

function* differences(
  before: unknown,
  after: unknown,
  path: JSONPath,
): Iterable<[JSONPath, unknown]> {
  if (isJsonObject(before) && isJsonObject(after)) {
    const [old, fresh] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
    for (const key of new Set([...fresh.keys(), ...old.keys()])) {
      yield* differences(old.get(key), fresh.get(key), [...path, key]);
    }
  } else if (!isDeepStrictEqual(before, after)) {
    yield [path, after];
  }
}

/** Changes only the values that differ, so that comments and layout stay as the user left them. */
export function rewriteJsonText(text: string, before: unknown, after: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.startsWith('\t'), tabSize: indent.length };
  let rewritten = text;
  for (const [path, value] of differences(before, after, [])) {
    rewritten = applyEdits(
      rewritten,
      modifyKeepingComments(rewritten, path, value, { formattingOptions }),
    );
  }
  return rewritten;
}
