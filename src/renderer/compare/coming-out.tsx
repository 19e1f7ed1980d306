import { SIDES, type Difference, type TraceDiff } from '../../shared/compare/comparison.ts';
import { figureLines } from '../../shared/compare/wording.ts';
import { plural } from '../../shared/text.ts';
import { Section } from '../ui/display.tsx';
import { SIDE_NAMES } from './sides.ts';

const NOUNS: Partial<Record<Difference['kind'], string>> = {
  tools: 'tool choice',
  arguments: 'argument list',
  result: 'result',
  answer: 'answer',
  reply: 'reply',
  wording: 'wording',
  status: 'status',
};

function whatDiffers({ changes, rows }: TraceDiff): string {
  const counts = Object.entries(NOUNS).flatMap(([kind, noun]) => {
    const count = changes.filter((change) => change.kind === kind).length;
    if (count === 0) return [];
    return kind === 'status' ? 'the status' : plural(count, noun).replace(/ys$/, 'ies');
  });
  const lone = rows.filter(({ difference }) => difference === 'steps').length;
  const sentences = [
    counts.length > 0 && `Different: ${counts.join(', ')}.`,
    lone > 0 && `In one run only: ${plural(lone, 'step')}.`,
  ];
  return sentences.filter(Boolean).join(' ') || 'No call, result or answer differs.';
}

export function ComingOut({ diff }: { diff: TraceDiff }) {
  return (
    <Section title="Coming out">
      <div className="well stack">
        <p className="compare-tally">{whatDiffers(diff)}</p>
        <table className="compare-figures numeric">
          <thead>
            <tr>
              <td />
              <th scope="col">{SIDE_NAMES.before}</th>
              <th scope="col">{SIDE_NAMES.after}</th>
              <th scope="col">Change</th>
            </tr>
          </thead>
          <tbody>
            {figureLines(diff)
              .filter((line) => SIDES.some((side) => line[side] !== null))
              .map(({ label, before, after, change }) => (
                <tr key={label}>
                  <th scope="row">{label}</th>
                  <td>{before}</td>
                  <td>{after}</td>
                  <td className="muted">{change}</td>
                </tr>
              ))}
          </tbody>
        </table>
      </div>
    </Section>
  );
}
