import { hintsOf, type ToolDefinition } from '../trace/tool.ts';
import type { Problem } from './finding.ts';
import { snakeCase } from './name-rules.ts';
import { quoted } from './wording.ts';

export const HINTS = ['readOnlyHint', 'destructiveHint', 'idempotentHint', 'openWorldHint'];

const READING = new Set(
  'get list read search find fetch show view check count preview validate describe is can'.split(
    ' ',
  ),
);
const DESTROYING = new Set('delete destroy drop erase purge wipe overwrite'.split(' '));
// Not "add": adding numbers changes nothing.
const WRITING = new Set([
  ...DESTROYING,
  ...'create write update edit remove insert save send upload rename move'.split(' '),
]);

/** The first known verb of the name, so that `get_last_update` reads. */
function verbOf({ name, description = '' }: ToolDefinition): string {
  const opening = /^\s*(?:permanently )?([a-z]+?)s?\b/i.exec(description)?.[1]?.toLowerCase() ?? '';
  const inName = snakeCase(name)
    .split('_')
    .find((word) => READING.has(word) || WRITING.has(word));
  return inName ?? (DESTROYING.has(opening) ? opening : '');
}

const looseSpelling = (key: string) => key.toLowerCase().replace(/[_-]|hint$/g, '');

function contradiction(hint: string, message: string, fix: string): Problem {
  const path = ['annotations', hint];
  return { code: 'contradictory-annotations', severity: 'warning', message, fix, path };
}

export function* annotationProblems(definition: ToolDefinition): Iterable<Problem> {
  const { annotations = {} } = definition;
  const misspelt = Object.keys(annotations).flatMap((key) =>
    HINTS.filter((hint) => hint !== key && looseSpelling(hint) === looseSpelling(key))
      .filter((hint) => annotations[hint] === undefined)
      .map((hint) => ({ key, hint })),
  );
  for (const { key, hint } of misspelt) {
    yield {
      code: 'misspelt-annotation',
      severity: 'warning',
      message: `Clients ignore the annotation ${quoted(key)}.`,
      fix: `Spell it "${hint}".`,
      path: ['annotations', key],
    };
  }

  const { readOnly, destructive } = hintsOf(definition);
  const verb = verbOf(definition);
  if (annotations.readOnlyHint === undefined && annotations.destructiveHint === undefined) {
    if (misspelt.length > 0) return;
    yield {
      code: 'missing-annotations',
      severity: 'info',
      message: 'No annotation says what the tool changes, so clients treat it as destructive.',
      fix: 'Set readOnlyHint. If it is false, set destructiveHint and idempotentHint too.',
      path: ['annotations'],
    };
  } else if (readOnly && annotations.destructiveHint) {
    yield contradiction(
      'destructiveHint',
      'The tool is marked both read-only and destructive. Clients go by read-only, and may run it unasked.',
      'Set readOnlyHint to false if it changes anything, and otherwise remove destructiveHint.',
    );
  } else if (readOnly && WRITING.has(verb)) {
    yield contradiction(
      'readOnlyHint',
      `The tool is marked read-only, so it may run unasked, but "${verb}" says that it changes something.`,
      'Set readOnlyHint to false, or choose a verb that only reads.',
    );
  } else if (!readOnly && !destructive && DESTROYING.has(verb)) {
    yield contradiction(
      'destructiveHint',
      `The tool is marked as not destructive, but "${verb}" says that it is.`,
      'Set destructiveHint to true.',
    );
  }
}
