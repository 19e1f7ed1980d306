import type { Range } from '../values/read-value.ts';

export type LabelKind = 'thought' | 'action' | 'input' | 'observation' | 'answer' | 'question';

export interface Label extends Range {
  kind: LabelKind;
  /** Written just as the prompt asks. */
  plain: boolean;
  /** A word such as "Result" or "Answer", which ordinary prose can start a line with too. */
  loose: boolean;
  inline: boolean;
  /** Emphasis that opened before the label and closes after its content, as in `**Action: x**`. */
  openMarks: string;
}

const PLAIN_LABELS = new Set(['Thought:', 'Action:', 'Action Input:', 'Final Answer:']);

/** Longer words come first, as the first that fits is taken. */
const WORDS: readonly { kind: LabelKind; pattern: string; loose?: true }[] = [
  { kind: 'answer', pattern: 'final[ _-]?answer' },
  { kind: 'input', pattern: String.raw`(?:action|tool)(?: ?\d{1,3})?(?:\\?_|[ -])?input` },
  { kind: 'observation', pattern: 'observations?|(?:tool|action)[ _-](?:result|output|response)' },
  { kind: 'action', pattern: 'action' },
  { kind: 'thought', pattern: 'thoughts?' },
  { kind: 'question', pattern: 'question|user|human', loose: true },
  { kind: 'action', pattern: 'tool', loose: true },
  { kind: 'input', pattern: 'input|arguments|args|parameters', loose: true },
  { kind: 'observation', pattern: 'result|output', loose: true },
  { kind: 'answer', pattern: 'answer|final response', loose: true },
];
const WORD_TESTS = WORDS.map((word) => ({
  ...word,
  test: new RegExp(`^(?:${word.pattern})$`, 'i'),
}));

const LINE_LABEL = new RegExp(
  String.raw`^[ \t]{0,32}(?<lead>(?:[>#*_\x60•[(+-] {0,2}|\d{1,2}[.)] ?|step \d{1,2}[:.] ?|\p{Extended_Pictographic}\uFE0F? ?){0,8})` +
    `(?<word>${WORDS.map((word) => word.pattern).join('|')})` +
    String.raw`(?: ?#?\d{1,3})?(?: \([^)\n]{0,40}\))?(?<closers>[*_\x60\]]{0,3})` +
    String.raw`(?<colon> ?[:：]|(?<=\])|(?=[ \t]{0,4}$))`,
  'gimu',
);
const INLINE_LABEL =
  /(?<=\S[ \t]{1,4}|[.,;!?}])(?<lead>\*\*)?(?<word>Action Input|Action|Observation|Final Answer)(?<closers>\*\*)?(?<colon>:)/g;
const OBSERVATION_TAG = /<\|?(?:observation|tool_response|tool_result|tool_output)\|?>/gi;

function labelOf(text: string, found: RegExpExecArray, offset: number, inline: boolean): Label[] {
  const { lead = '', word = '', closers = '', colon = '' } = found.groups ?? {};
  const meaning = WORD_TESTS.find(({ test }) => test.test(word));
  if (!meaning) return [];
  const { kind, loose = false } = meaning;
  // With no colon, only a heading or emphasis makes a word a label.
  const isSetOff = closers !== '' || lead.includes('#') || (kind === 'observation' && !loose);
  if (colon === '' && !isSetOff) return [];

  const start = offset + found.index;
  let end = start + found[0].length;
  let openMarks = closers === '' ? (/[*_`]+$/.exec(lead)?.[0] ?? '') : '';
  if (openMarks && text.startsWith(openMarks, end)) {
    end += openMarks.length;
    openMarks = '';
  }
  const plain = !inline && PLAIN_LABELS.has(found[0].trimStart());
  return [{ kind, start, end, plain, loose, inline, openMarks }];
}

/** Words that are labels only in company: `Action:` inside a sentence needs its input after it. */
function fitsNeighbours(text: string, label: Label, before?: Label, after?: Label): boolean {
  if (!label.inline && !label.loose) return true;
  if (label.kind === 'action') {
    const between = text.slice(label.end, after?.start).trim();
    return after?.kind === 'input' && /^\S{1,140}$/.test(between);
  }
  if (label.kind === 'input') return before?.kind === 'action';
  if (label.kind === 'answer' && label.inline) {
    return /[.!?]/.test(
      text
        .slice(Math.max(0, label.start - 5), label.start)
        .trimEnd()
        .slice(-1),
    );
  }
  return true;
}

/** Everything from `start` on that could be a label, in order. Some may be inside a JSON string. */
export function findLabels(text: string, start = 0): Label[] {
  const body = text.slice(start);
  const tags = [...body.matchAll(OBSERVATION_TAG)].map((found): Label => ({
    kind: 'observation',
    start: start + found.index,
    end: start + found.index + found[0].length,
    plain: false,
    loose: false,
    inline: false,
    openMarks: '',
  }));
  const found = [
    ...[...body.matchAll(LINE_LABEL)].flatMap((match) => labelOf(text, match, start, false)),
    ...[...body.matchAll(INLINE_LABEL)].flatMap((match) => labelOf(text, match, start, true)),
    ...tags,
  ].toSorted((a, b) => a.start - b.start);

  const separate: Label[] = [];
  for (const label of found) {
    if (label.start >= (separate.at(-1)?.end ?? 0)) separate.push(label);
  }
  return separate.filter((label, index) =>
    fitsNeighbours(text, label, separate[index - 1], separate[index + 1]),
  );
}

/** A label that can be trusted wherever it stands. */
export function isFirm(label: Label): boolean {
  return !label.loose && !label.inline;
}
