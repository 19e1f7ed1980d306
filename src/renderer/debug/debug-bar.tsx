import { ArrowDownToDot, Pause, Play, RedoDot } from 'lucide-react';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { breakpointFor, describeBreakpoint } from '../../shared/debug/breakpoint.ts';
import type { ContinueAction } from '../../shared/debug/intervention.ts';
import { plural } from '../../shared/text.ts';
import { stepById } from '../../shared/trace/step-index.ts';
import type { Step } from '../../shared/trace/step.ts';
import { isLive, type TraceSummary } from '../../shared/trace/summary.ts';
import { useCommands } from '../commands/use-commands.ts';
import { call } from '../data/client.ts';
import { useAction } from '../data/use-action.ts';
import { openPause } from '../playback/step-tree.ts';
import { useRunsHere } from '../runs/use-runs-here.ts';
import type { PaneProps } from '../state/pane.ts';
import { useView } from '../state/view.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { KindIcon } from '../ui/step-icons.tsx';
import { showDone } from '../ui/toast.tsx';
import { toggleBreakpoint } from './breakpoints.ts';
import { inEffect } from './draft.ts';
import { leavePause, showPause, usePauseState } from './pause-state.ts';
import './debug-bar.css';

function Paused({ trace, pause }: { trace: TraceSummary; pause: Step }) {
  const { draft, isLeaving } = usePauseState(pause.id);
  const changes = inEffect(draft).length;
  const go = (action: ContinueAction) => () => leavePause(trace.id, pause.id, action);
  useCommands({
    'run.continue': go('continue'),
    'run.nextModel': go('next-model'),
    'run.step': go('step'),
  });
  return (
    <>
      <button
        type="button"
        className="debug-place row"
        title="Show what can be changed here"
        onClick={() => showPause(pause.id)}
      >
        <KindIcon kind="pause" />
        <output className="truncate">{pause.label}</output>
      </button>
      <IconButton
        variant="default"
        icon={ArrowDownToDot}
        label="Step"
        shortcut="F11"
        disabled={isLeaving}
        onClick={go('step')}
      />
      <IconButton
        variant="default"
        icon={RedoDot}
        label="Next model call"
        shortcut="F10"
        disabled={isLeaving}
        onClick={go('next-model')}
      />
      <Button
        variant="primary"
        icon={Play}
        aria-keyshortcuts="F5 F8"
        disabled={isLeaving}
        onClick={go('continue')}
      >
        {changes > 0 ? `Continue with ${plural(changes, 'change')}` : 'Continue'}
        <kbd aria-hidden>F5</kbd>
      </Button>
    </>
  );
}

function Running({ trace }: { trace: TraceSummary }) {
  const [isAsked, setAsked] = useState(false);
  const ask = useAction(async () => {
    await call('runs.pause', { id: trace.id });
    setAsked(true);
  });
  const pause = () => ask.mutate();
  useCommands({ 'run.pause': pause });
  const doing =
    trace.status === 'paused' ? 'The run waits for your answer.' : 'The run is under way.';
  return (
    <>
      <output className="spacer muted truncate">
        {isAsked ? 'Pauses as soon as the step under way ends.' : doing}
      </output>
      <Button icon={Pause} aria-keyshortcuts="F5 F8" disabled={isAsked} onClick={pause}>
        Pause
        <kbd aria-hidden>F5</kbd>
      </Button>
    </>
  );
}

function useBreakpointKey(steps: readonly Step[]): void {
  const selected = useView((view) => stepById(steps, view.step));
  const wanted = selected && breakpointFor(selected);
  const toggle = useAction(async () => {
    if (!wanted) return;
    const verb = (await toggleBreakpoint(wanted)) ? 'set' : 'removed';
    showDone(`Breakpoint ${verb}: ${describeBreakpoint(wanted)}.`);
  });
  useCommands({ 'breakpoint.toggle': Boolean(wanted) && (() => toggle.mutate()) });
}

interface DebugBarProps extends PaneProps {
  /** Hands the selection back to the run. */
  onMove: () => void;
}

/** The controls of a run that this core runs, and the debugger's keys. */
export function DebugBar({ trace, steps, onMove }: DebugBarProps) {
  const runsHere = useRunsHere(trace);
  const pause = isLive(trace) ? openPause(steps) : undefined;
  const stop = useAction(() => call('runs.cancel', { id: trace.id }));
  useCommands({ 'run.stop': runsHere && (() => stop.mutate()) });
  useBreakpointKey(steps);

  const pauseId = pause?.id;
  const shownPause = useRef(pauseId);
  const follow = useEffectEvent(() => {
    if (pauseId !== undefined) showPause(pauseId);
    onMove();
  });
  useEffect(() => {
    if (shownPause.current !== pauseId) follow();
    shownPause.current = pauseId;
  }, [pauseId]);

  if (!runsHere) return null;
  return (
    <section className="debug-bar row" aria-label="Debugger" data-paused={pause !== undefined}>
      {pause ? <Paused trace={trace} pause={pause} /> : <Running trace={trace} />}
    </section>
  );
}
