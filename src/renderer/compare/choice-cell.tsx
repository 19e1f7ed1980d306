import type { ReactNode } from 'react';
import type { Choice } from '../../shared/compare/align-runs.ts';
import type { Step } from '../../shared/trace/step.ts';
import { Paged } from '../content/fold.tsx';
import { Markdown } from '../content/markdown.tsx';
import { approvalsOf, heldBy, useStateAt } from '../inspector/use-state-at.ts';
import { activityOf } from '../playback/step-words.ts';
import { hoverStep, navigate, selectStep, useView } from '../state/view.ts';
import { KindIcon, StatusIcon } from '../ui/step-icons.tsx';
import type { Run } from './use-run.ts';

interface CardProps {
  run: Run;
  step: Step;
  title: string;
  /** Shown in place of the step's outcome, once it has one. */
  children?: ReactNode;
}

/** A step of the other trace opens that trace, with the same comparison. */
function Card({ run: { trace, steps }, step, title, children }: CardProps) {
  const openTrace = useView((view) => view.trace);
  const isHere = openTrace === trace.id;
  const isSelected = useView((view) => isHere && view.step === step.id);
  const atPlayhead = useStateAt(step, steps);
  // The playhead is a moment of the open trace, and means nothing in the other.
  const state = isHere ? atPlayhead : heldBy(step, approvalsOf(step, steps));
  function open(): void {
    if (isHere) selectStep(step.id);
    else navigate({ trace: trace.id, step: step.id, view: 'compare', against: openTrace });
  }
  return (
    <div className="compare-card" data-ahead={!state} data-selected={isSelected}>
      <button
        type="button"
        className="row"
        aria-current={isSelected}
        onClick={open}
        onMouseEnter={() => isHere && hoverStep(step.id)}
        onMouseLeave={() => hoverStep(null)}
      >
        <KindIcon kind={step.kind} />
        <b className={step.kind === 'tool' ? 'spacer mono' : 'spacer'}>{title}</b>
        {state && <StatusIcon status={state.status} />}
      </button>
      {(state?.outcome && children) || (
        <p className="compare-outcome">{state ? activityOf(state) : 'After the playhead'}</p>
      )}
    </div>
  );
}

export function ChoiceCell({ run, choice }: { run: Run; choice: Choice }) {
  const { step, number, decision, calls } = choice;
  if (calls.length > 0) {
    return (
      <Paged items={calls} pageSize={8}>
        {(call) => <Card key={call.id} run={run} step={call} title={call.label} />}
      </Paged>
    );
  }
  const answer = decision?.kind === 'final' && decision.text;
  return (
    <Card run={run} step={step} title={answer ? 'Answer' : `Model call ${number}`}>
      {answer && <Markdown text={answer} lines={3} />}
    </Card>
  );
}
