import { isDeepStrictEqual } from 'node:util';
import {
  applyEdits,
  findNodeAtLocation,
  modify,
  parseTree,
  stripComments,
  type Node,
} from 'jsonc-parser';
import { isJsonObject } from '../../shared/json.ts';
import {
  suiteSettingsSchema,
  type SuiteCase,
  type SuiteSettings,
} from '../../shared/suite/suite.ts';

// Each change touches only its own lines, so that comments stay and a diff shows only the change.

const FIELD_ORDER = ['id', 'name', 'prompt', 'messages', 'expect', 'arguments', 'tools'] as const;

interface Layout {
  indent: string;
  newline: string;
}

function layoutOf(text: string): Layout {
  return {
    indent: /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ',
    newline: /\r\n|\r|\n/.exec(text)?.[0] ?? '\n',
  };
}

function formatting({ indent }: Layout) {
  return { formattingOptions: { insertSpaces: !indent.startsWith('\t'), tabSize: indent.length } };
}

function oneLine(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(oneLine).join(', ')}]`;
  if (!isJsonObject(value)) return JSON.stringify(value) ?? 'null';
  const fields = Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) => `${JSON.stringify(key)}: ${oneLine(item)}`);
  return fields.length > 0 ? `{ ${fields.join(', ')} }` : '{}';
}

/** A plain case takes one line. Each message and each tool takes a line of its own. */
function caseText(written: SuiteCase, { indent, newline }: Layout): string {
  const fields = FIELD_ORDER.filter((field) => written[field] !== undefined);
  if (!written.messages && !written.tools) {
    return oneLine(Object.fromEntries(fields.map((field) => [field, written[field]])));
  }
  const block = (lines: string[], depth: number) => {
    const start = newline + indent.repeat(depth);
    return lines.map((line) => start + indent + line).join(',') + start;
  };
  const lines = fields.map((field) => {
    const value = written[field];
    const isList = Array.isArray(value) && value.length > 0;
    return `"${field}": ${isList ? `[${block(value.map(oneLine), 3)}]` : oneLine(value)}`;
  });
  return `{${block(lines, 2)}}`;
}

const endOf = ({ offset, length }: Node) => offset + length;

function splice(text: string, from: number, to: number, inserted = ''): string {
  return text.slice(0, from) + inserted + text.slice(to);
}

/** The text must be a valid suite. */
function nodeAt(text: string, ...index: number[]): Node {
  const root = parseTree(text, [], { allowTrailingComma: true });
  const node = root && findNodeAtLocation(root, ['cases', ...index]);
  if (!node) throw new RangeError('The suite has no such case.');
  return node;
}

/** Only space and comments can come between an item and its comma. */
function commaAfter(text: string, node: Node): number | null {
  const gap = /^(?:\s|\/\/.*|\/\*[^]*?\*\/)*/.exec(text.slice(endOf(node)))?.[0] ?? '';
  const at = endOf(node) + gap.length;
  return text[at] === ',' ? at : null;
}

export function newSuiteText(settings: SuiteSettings): string {
  return `${JSON.stringify({ ...settings, cases: [] }, null, 2)}\n`;
}

export function withCasesAdded(text: string, cases: readonly SuiteCase[]): string {
  if (cases.length === 0) return text;
  const layout = layoutOf(text);
  const lineStart = layout.newline + layout.indent;
  const list = nodeAt(text);
  const closing = endOf(list) - 1;
  const last = list.children?.at(-1);
  const hasTrailingComma = last !== undefined && commaAfter(text, last) !== null;
  const lines = cases.map((written) => lineStart + layout.indent + caseText(written, layout));
  const inserted = lines.join(',') + (hasTrailingComma ? ',' : '') + lineStart;
  const added = splice(text, text.slice(0, closing).trimEnd().length, closing, inserted);
  return last && !hasTrailingComma ? splice(added, endOf(last), endOf(last), ',') : added;
}

export function withCaseChanged(text: string, index: number, was: SuiteCase, now: SuiteCase) {
  const layout = layoutOf(text);
  const node = nodeAt(text, index);
  const own = text.slice(node.offset, endOf(node));
  const hasSameFields = FIELD_ORDER.every(
    (field) => (was[field] === undefined) === (now[field] === undefined),
  );
  const changed = FIELD_ORDER.filter((field) => !isDeepStrictEqual(was[field], now[field]));
  const isPlain = changed.every((field) => typeof (now[field] ?? '') !== 'object');
  if (stripComments(own) === own && !(hasSameFields && isPlain)) {
    return splice(text, node.offset, endOf(node), caseText(now, layout));
  }
  const options = hasSameFields && isPlain ? {} : formatting(layout);
  return changed.reduce(
    (current, field) =>
      applyEdits(current, modify(current, ['cases', index, field], now[field], options)),
    text,
  );
}

export function withCaseRemoved(text: string, index: number): string {
  const node = nodeAt(text, index);
  const comma = commaAfter(text, node);
  const rest = comma === null ? text : splice(text, comma, comma + 1);
  const before = rest.slice(0, node.offset);
  const isAlone = /^[ \t]*[\r\n]/.test(rest.slice(endOf(node)));
  const lead = isAlone ? /(?:\r\n|\r|\n)[ \t]*$/.exec(before.slice(-200))?.[0] : undefined;
  const removed = splice(rest, node.offset - (lead?.length ?? 0), endOf(node));
  const previous = node.parent?.children?.[index - 1];
  const spare = comma === null && previous ? commaAfter(text, previous) : null;
  return spare === null ? removed : splice(removed, spare, spare + 1);
}

/** A new setting goes above the cases, where it can be found. */
export function withSettingsChanged(text: string, was: SuiteSettings, now: SuiteSettings): string {
  const options = {
    ...formatting(layoutOf(text)),
    getInsertionIndex: (fields: string[]) => fields.indexOf('cases'),
  };
  return suiteSettingsSchema
    .keyof()
    .options.filter((field) => was[field] !== now[field])
    .reduce(
      (current, field) => applyEdits(current, modify(current, [field], now[field], options)),
      text,
    );
}
