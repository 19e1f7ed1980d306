import { ArrowLeftRight, Columns2 } from 'lucide-react';
import { useState } from 'react';
import { both, SIDES, type Both } from '../../shared/compare/comparison.ts';
import type { TraceSummary } from '../../shared/trace/summary.ts';
import { call } from '../data/client.ts';
import { useSteps, useTrace } from '../data/trace-queries.ts';
import { revisionOf, useDerived } from '../data/use-derived.ts';
import type { PaneProps } from '../state/pane.ts';
import { useView } from '../state/view.ts';
import { useTraceList } from '../traces/use-trace-list.ts';
import { IconButton } from '../ui/button.tsx';
import { EmptyState, Pending } from '../ui/display.tsx';
import { ComingOut } from './coming-out.tsx';
import { GoingIn } from './going-in.tsx';
import { Picker, sourcesOf } from './picker.tsx';
import { StepRows } from './step-rows.tsx';
import { Verdict } from './verdict.tsx';
import './compare.css';

function NothingToCompare({ title, trace }: { title: string; trace: TraceSummary }) {
  return (
    <EmptyState icon={Columns2} title={title}>
      <div className="stack compare-empty">
        Set any other trace beside this one. Or change something and run again, or fork at a step,
        to see where the two runs part.
        <Picker trace={trace} />
      </div>
    </EmptyState>
  );
}

function Comparison({ runs }: { runs: Both<PaneProps> }) {
  const ids = both((side) => runs[side].trace.id);
  const revision = SIDES.map((side) => revisionOf(runs[side])).join();
  const { data: diff, error } = useDerived(['diff', ids], revision, () => call('traces.diff', ids));
  if (!diff) return <Pending error={error} />;
  return (
    <>
      <Verdict diff={diff} />
      <div className="compare-summary">
        <GoingIn diff={diff} />
        <ComingOut diff={diff} />
      </div>
      <StepRows runs={runs} diff={diff} />
    </>
  );
}

function Loader({ before, after }: Both<TraceSummary>) {
  const [old, now] = [useSteps(before), useSteps(after)];
  if (!old.data || !now.data) return <Pending error={old.error ?? now.error} />;
  const runs = {
    before: { trace: before, steps: old.data },
    after: { trace: after, steps: now.data },
  };
  return <Comparison key={`${before.id} ${after.id}`} runs={runs} />;
}

function isEarlier(a: TraceSummary, b: TraceSummary): boolean {
  if (sourcesOf(b).includes(a.id)) return true;
  if (sourcesOf(a).includes(b.id)) return false;
  // Forks of one trace all start when it did.
  return ((a.startedAt ?? a.addedAt) - (b.startedAt ?? b.addedAt) || a.addedAt - b.addedAt) < 0;
}

function Against({ trace, id }: { trace: TraceSummary; id: string }) {
  const { data: other, error } = useTrace(id);
  const [swapped, setSwapped] = useState(false);
  if (other === undefined) return <Pending error={error} />;
  if (other === null) return <NothingToCompare title="The other trace is not here" trace={trace} />;
  const [before, after] = isEarlier(other, trace) !== swapped ? [other, trace] : [trace, other];
  return (
    <section className="compare" aria-label="Comparison">
      <div className="compare-picker row">
        <span className="muted">Compared with</span>
        <Picker trace={trace} chosen={other} />
        <IconButton
          icon={ArrowLeftRight}
          label="Swap the sides"
          onClick={() => setSwapped(!swapped)}
        />
      </div>
      <Loader before={before} after={after} />
    </section>
  );
}

/** Sets the trace beside the chosen one, else the one it came from, else the latest made from it. */
export function ComparePane({ trace }: PaneProps) {
  const against = useView((view) => view.against);
  const list = useTraceList();
  const offspring = list.data?.find((other) => sourcesOf(other).includes(trace.id));
  const id = against ?? sourcesOf(trace)[0] ?? offspring?.id;
  if (id !== undefined) return <Against key={id} trace={trace} id={id} />;
  if (!list.data) return <Pending error={list.error} />;
  return <NothingToCompare title="Nothing to compare with yet" trace={trace} />;
}
