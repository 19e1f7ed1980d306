import { SIDES, type Difference, type TraceDiff } from '../../../shared/compare/comparison.ts';
import { narrowTexts } from '../../../shared/compare/narrow-texts.ts';
import { callWords, figureLines, headlineOf, whenWords } from '../../../shared/compare/wording.ts';
import { clip } from '../../../shared/text.ts';
import { printable, styled } from '../terminal.ts';

const TEXT_LENGTH = 400;
const MAX_CHANGES_SHOWN = 100;
const SIGNS = { before: ['dim', '-'], after: ['green', '+'] } as const;

function changeLines(change: Difference, isFirst: boolean): string {
  const { tool, label, byUser } = change;
  const notes = [
    whenWords(change),
    byUser.length > 0 &&
      `changed by the user ${byUser.map((side) => `in ${SIGNS[side][1]}`).join(' and ')}`,
    isFirst && 'first divergence',
  ].filter(Boolean);
  const title = styled('bold', clip(tool === null ? label : `${tool}: ${label}`, 160));
  const texts = narrowTexts(change, TEXT_LENGTH);
  const lines = SIDES.flatMap((side) => {
    const [style, sign] = SIGNS[side];
    const text = texts[side] === '' ? '(empty)' : texts[side];
    return text?.split(/\r?\n/).map((line) => styled(style, `    ${sign} ${line}`)) ?? [];
  });
  const head = notes.length > 0 ? `${title} ${styled('dim', `(${notes.join(', ')})`)}` : title;
  return [`  ${head}`, ...lines].join('\n');
}

function section(title: string, changes: readonly Difference[], first?: Difference): string {
  if (changes.length === 0) return '';
  const left = changes.length - MAX_CHANGES_SHOWN;
  return [
    title,
    ...changes.slice(0, MAX_CHANGES_SHOWN).map((change) => changeLines(change, change === first)),
    ...(left > 0 ? [`  and ${left.toLocaleString('en-US')} more, which --json gives`] : []),
  ].join('\n');
}

function figuresTable(diff: TraceDiff): string {
  return [{ label: '', before: 'before', after: 'after', change: null }, ...figureLines(diff)]
    .map(({ label, before, after, change }) => {
      const cells = [before ?? 'unknown', after ?? 'unknown', change ?? ''].map((cell) =>
        cell.padStart(12),
      );
      return (label.padEnd(12) + cells.join('')).trimEnd();
    })
    .join('\n');
}

export function diffText(diff: TraceDiff): string {
  const [inputs = [], outputs = []] = ['in', 'out'].map((wanted) =>
    diff.changes.filter(({ direction }) => direction === wanted),
  );
  const first = outputs.find(({ row }) => row !== null && row === diff.divergence);
  const place = first && callWords(first.at);
  return [
    SIDES.map((side) => {
      const { id, title } = diff[side];
      return printable(`${SIGNS[side][1]} ${id}  ${clip(title, 80)}`);
    }).join('\n'),
    styled('bold', `${headlineOf(diff)}${place ? `, at ${place}` : ''}.`),
    section('Going in', inputs),
    section('Coming out', outputs, first),
    section('Set-up, which does not count as a difference', diff.setup),
    figuresTable(diff),
  ]
    .filter(Boolean)
    .join('\n\n');
}
