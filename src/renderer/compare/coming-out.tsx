import { ArrowDown } from 'lucide-react';
import { type Row, type TraceDiff } from '../../shared/compare/comparison.ts';
import { figureLines } from '../../shared/compare/wording.ts';
import { Button } from '../ui/button.tsx';
import { Badge, Section } from '../ui/display.tsx';
import { DIVERGENCE_ID, SIDE_NAMES } from './sides.ts';

const NAMES: Partial<Record<Row['difference'], string>> = {
  steps: 'Extra steps',
  reply: 'Replies',
  tools: 'Tools',
  arguments: 'Arguments',
  result: 'Results',
  answer: 'Answers',
  wording: 'Wording',
};

function WhatDiffers({ diff: { changes, rows } }: { diff: TraceDiff }) {
  const counts = Object.entries(NAMES).map(([kind, name]) => {
    const found =
      kind === 'steps'
        ? rows.filter(({ difference }) => difference === kind)
        : changes.filter((change) => change.kind === kind);
    return { name, count: found.length };
  });
  const differing = counts.filter(({ count }) => count > 0);
  if (differing.length === 0) return <p className="absent">No call, result or answer differs.</p>;
  return (
    <ul className="compare-tally" aria-label="What differs">
      {differing.map(({ name, count }) => (
        <li key={name}>
          <Badge tone="accent">
            {name} <b>{count}</b>
          </Badge>
        </li>
      ))}
    </ul>
  );
}

function GoToDivergence() {
  const go = () => document.getElementById(DIVERGENCE_ID)?.scrollIntoView({ block: 'start' });
  return (
    <Button icon={ArrowDown} onClick={go}>
      Go to the divergence
    </Button>
  );
}

export function ComingOut({ diff }: { diff: TraceDiff }) {
  return (
    <Section title="Coming out" actions={diff.divergence !== null && <GoToDivergence />}>
      <div className="well stack">
        <WhatDiffers diff={diff} />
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
            {figureLines(diff).map(({ label, before, after, change }) => (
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
