import { ArrowRight, Equal, GitFork, LoaderCircle } from 'lucide-react';
import { SIDES, type Cell, type TraceDiff } from '../../shared/compare/comparison.ts';
import { headlineOf, TOOL_CHOICE_CHANGED } from '../../shared/compare/wording.ts';
import { clip } from '../../shared/text.ts';
import { isLive } from '../../shared/trace/summary.ts';

function Chosen({ cell }: { cell: Cell | null }) {
  const names = [...new Set(cell?.calls.map(({ name }) => name))];
  if (names.length === 0) return <span className="muted">no call</span>;
  return <code>{clip(names.join(', '), 80)}</code>;
}

export function Verdict({ diff }: { diff: TraceDiff }) {
  const parting = diff.rows[diff.divergence ?? -1];
  const live = SIDES.some((side) => isLive(diff[side]));
  const headline = headlineOf(diff);
  const settled = parting ? <GitFork aria-hidden /> : <Equal aria-hidden />;
  return (
    <output className="compare-verdict" data-tone={parting ? 'accent' : 'neutral'}>
      {live && !parting ? <LoaderCircle className="spinning" aria-hidden /> : settled}
      <strong className="spacer">{headline}</strong>
      {parting && headline === TOOL_CHOICE_CHANGED && (
        <span className="row">
          <Chosen cell={parting.before} />
          <ArrowRight aria-label="to" />
          <Chosen cell={parting.after} />
        </span>
      )}
    </output>
  );
}
