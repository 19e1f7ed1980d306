import { GitFork } from 'lucide-react';
import { createContext, use, useMemo, type ReactNode } from 'react';
import type { Step } from '../../shared/trace/step.ts';
import type { TraceSummary } from '../../shared/trace/summary.ts';
import { useEventsAt } from '../content/at-playhead.ts';
import { TextButton } from '../content/fold.tsx';
import { useForks, useTrace, useTraceEvents } from '../data/trace-queries.ts';
import { isQuietPause, isSameConnection } from '../playback/step-tree.ts';
import type { PaneProps } from '../state/pane.ts';
import { navigate, useView } from '../state/view.ts';
import { fullTime } from '../traces/when.ts';
import { Menu } from '../ui/menu.tsx';
import { SettingsNote } from './settings-note.tsx';
import './branches.css';

type Fork = NonNullable<TraceSummary['fork']>;

const MOST_CHIPS = 3;

interface Branching {
  fork: Fork | undefined;
  /** The step at which this trace left its parent. */
  departure: string | undefined;
  /** The forks that leave each step, numbered in the order they were made. */
  leaving: Map<string, { number: number; trace: TraceSummary }[]>;
}

const BranchingContext = createContext<Branching | null>(null);

/** The step that was changed, or else the first that was done anew. */
function departureOf(steps: readonly Step[], { step, lastSeq }: Fork): string | undefined {
  const own = steps.filter(({ firstSeq }) => firstSeq > lastSeq);
  const first = own.find((each) => each.kind !== 'discovery' && !isQuietPause(each)) ?? own[0];
  return (steps.find(({ id }) => id === step) ?? first)?.id;
}

/** A fork at a step that the graph leaves out is shown at the step after it. */
function shownStep(steps: readonly Step[], id: string): string {
  const index = steps.findIndex((step) => step.id === id);
  const firstOf = ({ name }: Step) =>
    steps.find((step) => step.kind === 'discovery' && step.name === name);
  const isShown = (step: Step) => !isQuietPause(step) && !isSameConnection(step, firstOf(step));
  return (index >= 0 && steps.slice(index).find(isShown)?.id) || id;
}

export function Branches({ trace, steps, children }: PaneProps & { children: ReactNode }) {
  const { data: forks } = useForks(trace.id);
  const { fork } = trace;
  const branching = useMemo(() => {
    const leaving: Branching['leaving'] = new Map();
    forks?.forEach((each, index) => {
      const step = shownStep(steps, each.fork?.step ?? '');
      leaving.set(step, [...(leaving.get(step) ?? []), { number: index + 1, trace: each }]);
    });
    return { fork, departure: fork && departureOf(steps, fork), leaving };
  }, [fork, forks, steps]);
  return <BranchingContext value={branching}>{children}</BranchingContext>;
}

export function useIsInherited({ firstSeq }: Step): boolean {
  return firstSeq <= (use(BranchingContext)?.fork?.lastSeq ?? 0);
}

const openParent = ({ parent, step }: Fork) => navigate({ trace: parent, step });

function ParentChip({ fork }: { fork: Fork }) {
  const { data: parent } = useTrace(fork.parent);
  return (
    <button
      type="button"
      disabled={!parent}
      title={parent ? `Open the parent: ${parent.title}` : 'The parent is no longer here'}
      onClick={() => openParent(fork)}
    >
      <GitFork aria-hidden />
      Left its parent here
    </button>
  );
}

/** The links on a step of the graph: to the parent that was left here, and to forks that leave. */
export function BranchLinks({ step }: { step: string }) {
  const branching = use(BranchingContext);
  const fork = branching?.departure === step ? branching.fork : undefined;
  const leaving = branching?.leaving.get(step) ?? [];
  if (!fork && leaving.length === 0) return null;
  const links = leaving.map(({ number, trace }) => ({
    label: `Fork ${number}`,
    title: `${trace.title} · ${fullTime(trace)}`,
    icon: GitFork,
    onSelect: () => navigate({ trace: trace.id }),
  }));
  const room = fork ? 1 : MOST_CHIPS;
  return (
    <div className="branch-links nopan">
      {fork && <ParentChip fork={fork} />}
      {links.slice(0, room).map(({ label, title, onSelect }) => (
        <button key={label} type="button" title={title} onClick={onSelect}>
          <GitFork aria-hidden />
          {label}
        </button>
      ))}
      {links.length > room && <Menu label="More forks" items={links.slice(room)} />}
    </div>
  );
}

/** On the step at which a fork left its parent: the settings that it changed there. */
export function ForkSettings({ trace, steps, step }: PaneProps & { step: Step }) {
  const { fork } = trace;
  const departure = useMemo(() => fork && departureOf(steps, fork), [steps, fork]);
  return fork && departure === step.id && <SettingsAtFork trace={trace} fork={fork} />;
}

function SettingsAtFork({ trace, fork }: { trace: TraceSummary; fork: Fork }) {
  const runs = useEventsAt(useTraceEvents(trace, ['run.started']).data);
  const start = runs?.find(({ seq }) => seq > fork.lastSeq);
  if (!start) return null;
  return (
    <div className="fork-settings">
      <SettingsNote trace={trace} seq={start.seq} />
    </div>
  );
}

/** In a fork's header. */
export function ForkOrigin({ fork }: { fork: Fork }) {
  const { data: parent } = useTrace(fork.parent);
  return (
    <p className="fork-origin row">
      <GitFork aria-hidden />
      {parent === null && 'Forked from a trace that is no longer here'}
      {parent && (
        <>
          <span className="truncate">
            Forked from <TextButton onClick={() => openParent(fork)}>{parent.title}</TextButton>
          </span>
          <span aria-hidden>·</span>
          <TextButton onClick={() => useView.setState({ view: 'compare', against: parent.id })}>
            Compare with parent
          </TextButton>
        </>
      )}
    </p>
  );
}
