import { useMemo, type ReactNode } from 'react';
import type { Cell } from '../../shared/compare/comparison.ts';
import type { Step, StepStatus } from '../../shared/trace/step.ts';
import { Paged } from '../content/fold.tsx';
import { Markdown } from '../content/markdown.tsx';
import { approvalsOf, heldBy, useStateAt } from '../inspector/use-state-at.ts';
import { activityOf } from '../playback/step-words.ts';
import type { PaneProps } from '../state/pane.ts';
import { hoverStep, navigate, selectStep, useView } from '../state/view.ts';
import { KindIcon, StatusIcon } from '../ui/step-icons.tsx';
import { ByUser } from './change-list.tsx';

interface CardProps {
  run: PaneProps;
  title: string;
  byUser: boolean;
  /** In place of the step's own status and outcome, which are from before the user's changes. */
  status?: StepStatus | undefined;
  children?: ReactNode;
}

/** A step of the other trace opens that trace, with the same comparison. */
function StepCard({ run: { trace, steps }, step, title, ...card }: CardProps & { step: Step }) {
  const openTrace = useView((view) => view.trace);
  const isHere = openTrace === trace.id;
  const isSelected = useView((view) => isHere && view.step === step.id);
  const atPlayhead = useStateAt(step, steps);
  // The playhead is a moment of the open trace, and means nothing in the other.
  const state = isHere ? atPlayhead : heldBy(step, approvalsOf(step, steps));
  const hasEnded = state !== null && (state.outcome !== null || step.kind === 'user');
  function open(): void {
    if (isHere) selectStep(step.id);
    else navigate({ trace: trace.id, step: step.id, view: 'compare', against: openTrace });
  }
  return (
    <div
      className="compare-card"
      data-step={step.kind}
      data-ahead={!state}
      data-selected={isSelected}
    >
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
        {card.byUser && <ByUser />}
        {state && step.kind !== 'user' && (
          <StatusIcon status={(hasEnded && card.status) || state.status} />
        )}
      </button>
      {(hasEnded && card.children) || (
        <p className="compare-outcome">{state ? activityOf(state) : 'After the playhead'}</p>
      )}
    </div>
  );
}

function Card({ id, ...card }: CardProps & { id: string }) {
  const { steps } = card.run;
  const step = useMemo(() => steps.find((each) => each.id === id), [steps, id]);
  return step && <StepCard step={step} {...card} />;
}

const outcome = (text: string | null) => text && <p className="compare-outcome">{text}</p>;

export function ChoiceCell({ run, cell }: { run: PaneProps; cell: Cell }) {
  const { step, call, kind, text, byUser, calls } = cell;
  if (calls.length > 0) {
    // Parallel calls have no order, and sorted ones stand beside their counterparts.
    const sorted = calls.toSorted((a, b) => a.label.localeCompare(b.label));
    return (
      <Paged items={sorted} pageSize={8}>
        {(use, index) => (
          <Card
            key={index}
            run={run}
            id={use.step ?? step}
            title={use.label}
            byUser={byUser || use.byUser}
            status={use.status === 'ok' || use.status === 'error' ? use.status : undefined}
          >
            {outcome(use.step === null ? 'Not run' : use.outcome)}
          </Card>
        )}
      </Paged>
    );
  }
  const titles: Partial<Record<Cell['kind'], string>> = { message: 'Message', answer: 'Answer' };
  return (
    <Card run={run} id={step} title={titles[kind] ?? `Model call ${call}`} byUser={byUser}>
      {(kind === 'answer' && text && <Markdown text={text} lines={3} />) ||
        (kind === 'message' && outcome(text.slice(0, 500)))}
    </Card>
  );
}
