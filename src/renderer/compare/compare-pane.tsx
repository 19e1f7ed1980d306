import { Columns2 } from 'lucide-react';
import { useMemo } from 'react';
import { alignRuns, partingOf } from '../../shared/compare/align-runs.ts';
import { clip } from '../../shared/text.ts';
import { isLive, type TraceSummary } from '../../shared/trace/summary.ts';
import { useTrace } from '../data/trace-queries.ts';
import { Pending } from '../inspector/panel.tsx';
import type { PaneProps } from '../state/pane.ts';
import { useView } from '../state/view.ts';
import { useTraceList } from '../traces/use-trace-list.ts';
import { fullTime } from '../traces/when.ts';
import { EmptyState } from '../ui/display.tsx';
import { Select } from '../ui/fields.tsx';
import { ComingOut } from './coming-out.tsx';
import { GoingIn } from './going-in.tsx';
import { useRun, type Sides } from './use-run.ts';
import { Verdict } from './verdict.tsx';
import './compare.css';

const TITLE_LENGTH = 60;

interface PickerProps {
  candidates: readonly TraceSummary[];
  chosen?: TraceSummary;
}

function Picker({ candidates, chosen }: PickerProps) {
  const isListed = candidates.some(({ id }) => id === chosen?.id);
  const choices = (chosen && !isListed ? [chosen, ...candidates] : candidates).map((trace) => ({
    value: trace.id,
    label: `${clip(trace.title, TITLE_LENGTH)} · ${fullTime(trace)}`,
  }));
  return (
    <Select
      aria-label="Compare with"
      choices={chosen ? choices : [{ value: '', label: 'Choose a trace' }, ...choices]}
      value={chosen?.id ?? ''}
      onChange={(against) => useView.setState({ against: against || null })}
    />
  );
}

function NothingToCompare({ title, candidates }: PickerProps & { title: string }) {
  return (
    <EmptyState icon={Columns2} title={title}>
      <div className="stack">
        Edit a tool's description in the inspector and run again, to see both runs' tool choices
        side by side.
        {candidates.length > 0 && <Picker candidates={candidates} />}
      </div>
    </EmptyState>
  );
}

function Comparison({ before, after }: Sides) {
  const live = isLive(before.trace) || isLive(after.trace);
  const turns = useMemo(() => alignRuns(before.turns, after.turns, live), [before, after, live]);
  const compared = { before, after, turns, parting: partingOf(turns), live };
  return (
    <>
      <Verdict {...compared} />
      <GoingIn {...compared} />
      <ComingOut before={before} after={after} turns={turns} />
    </>
  );
}

function Loader(props: { before: TraceSummary; after: TraceSummary }) {
  const before = useRun(props.before);
  const after = useRun(props.after);
  if (!before.data || !after.data) return <Pending error={before.error ?? after.error} />;
  return <Comparison before={before.data} after={after.data} />;
}

function isEarlier(a: TraceSummary, b: TraceSummary): boolean {
  if (a.rerunOf === b.id || b.rerunOf === a.id) return b.rerunOf === a.id;
  return (a.startedAt ?? a.addedAt) < (b.startedAt ?? b.addedAt);
}

function Against({ trace, id, candidates }: PickerProps & { trace: TraceSummary; id: string }) {
  const { data: other, error } = useTrace(id);
  if (other === undefined) return <Pending error={error} />;
  if (other === null) {
    return <NothingToCompare title="The other trace was deleted" candidates={candidates} />;
  }
  const [before, after] = isEarlier(other, trace) ? [other, trace] : [trace, other];
  return (
    <section className="compare" aria-label="Comparison">
      <div className="compare-picker row">
        <span className="muted">Compared with</span>
        <Picker candidates={candidates} chosen={other} />
      </div>
      <Loader before={before} after={after} />
    </section>
  );
}

/** Sets the trace beside the chosen one, else the one that it ran again, else its latest rerun. */
export function ComparePane({ trace }: PaneProps) {
  const against = useView((view) => view.against);
  const list = useTraceList();
  const candidates = list.data?.filter(({ id }) => id !== trace.id) ?? [];
  const id = against ?? trace.rerunOf ?? candidates.find(({ rerunOf }) => rerunOf === trace.id)?.id;
  if (id !== undefined) return <Against trace={trace} id={id} candidates={candidates} />;
  if (!list.data) return <Pending error={list.error} />;
  return <NothingToCompare title="Nothing to compare with yet" candidates={candidates} />;
}
