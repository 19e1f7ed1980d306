import { plural } from '../text.ts';
import type { ToolDefinition } from '../trace/tool.ts';
import type { Path, Problem } from './finding.ts';
import { pathOf, propertyName, type WalkedSchema } from './schema-walk.ts';
import { codePointOf, listOf, placeOf, quoted } from './wording.ts';

const INVISIBLE_RUN =
  /(?:(?![\n\r\t])[\p{Cc}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\ufff9-\ufffb]){1,10000}/gu;
const TAG = /[\u{e0020}-\u{e007e}]/gu;
const TAG_OFFSET = 0xe0000;
const CONTEXT_LENGTH = 24;
const REORDERING = /[\u202d\u202e]/;

/** Pairs of what comes before and what may then follow, as part of an emoji or of a script. */
const ORDINARY_USES = [
  [/\p{Emoji}$/u, /^(?:\ufe0e|\ufe0f)$/u],
  [/[\p{Extended_Pictographic}\p{Emoji_Modifier}]$/u, /^\ufe0f?\u200d$/u],
  [/\u{1f3f4}$/u, /^[\u{e0061}-\u{e007a}]{5}\u{e007f}$/u],
  [
    /(?![\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}])[\p{L}\p{M}]$/u,
    /^(?:\u200c|\u200d|\u200e|\u200f)$/u,
  ],
] as const;

function* invisibleIn(text: unknown, pathToText: () => Path): Iterable<Problem> {
  if (typeof text !== 'string') return;
  for (const { 0: run, index: start } of text.matchAll(INVISIBLE_RUN)) {
    const before = text.slice(Math.max(0, start - 2), start);
    if (ORDINARY_USES.some(([base, joiner]) => base.test(before) && joiner.test(run))) continue;
    const path = pathToText();
    const characters = Array.from(run);
    const hidden = (run.match(TAG) ?? [])
      .map((tag) => String.fromCodePoint((tag.codePointAt(0) ?? 0) - TAG_OFFSET))
      .join('');
    const which = hidden
      ? `which a model can read as ${quoted(hidden)}`
      : listOf([...new Set(characters)].map(codePointOf));
    const word = /\S+\s*$/.exec(text.slice(Math.max(0, start - CONTEXT_LENGTH), start))?.[0];
    const where = word ? `after ${quoted(word)}` : `at position ${start + 1}`;
    const place = path.length === 1 ? `The ${path[0]}` : `The text at ${placeOf(path)}`;
    yield {
      code: 'invisible-characters',
      severity: hidden || REORDERING.test(run) ? 'error' : 'warning',
      message: `${place} has ${plural(characters.length, 'invisible character')} ${where}, ${which}.`,
      fix: 'Delete what is invisible. The model is sent it, but a person who reviews the tool does not see it.',
      path,
      range: { start, end: start + run.length },
    };
  }
}

export function* invisibleCharacters(
  definition: ToolDefinition,
  { spots }: WalkedSchema,
): Iterable<Problem> {
  for (const field of ['name', 'title', 'description']) {
    yield* invisibleIn(definition[field], () => [field]);
  }
  for (const spot of spots) {
    // A range would be no use here: the path leads to the property's schema, not to its name.
    for (const { range: _range, ...problem } of invisibleIn(propertyName(spot), () =>
      pathOf(spot),
    )) {
      yield problem;
    }
    for (const [keyword, value] of Object.entries(spot.schema)) {
      yield* invisibleIn(value, () => pathOf(spot, keyword));
      if (!Array.isArray(value)) continue;
      for (const [index, item] of value.entries()) {
        yield* invisibleIn(item, () => pathOf(spot, keyword, index));
      }
    }
  }
}
