import type { MouseEvent, ReactNode } from 'react';
import type { Step } from '../../shared/trace/step.ts';
import { hoverStep, selectStep, useView } from '../state/view.ts';
import { STEP_KINDS } from '../ui/step-icons.tsx';

interface SelectableProps {
  step: Step;
  className: string;
  /** Becomes the button that selects the step from the keyboard. */
  head: ReactNode;
  children?: ReactNode;
}

/** A click anywhere inside selects the step; the innermost one wins. */
export function Selectable({ step, className, head, children }: SelectableProps) {
  const selected = useView((view) => view.step === step.id);
  const hovered = useView((view) => view.hovered === step.id);
  const only = (act: (id: string) => void) => (event: MouseEvent) => {
    event.stopPropagation();
    act(step.id);
  };
  return (
    <article
      className={`entry ${className}`}
      aria-label={`${STEP_KINDS[step.kind].label}: ${step.label}`}
      aria-current={selected}
      data-kind={step.kind}
      data-status={step.status}
      data-hovered={hovered}
      onClick={only(selectStep)}
      onMouseMove={hovered ? (event) => event.stopPropagation() : only(hoverStep)}
      onMouseLeave={() => hoverStep(null)}
    >
      <button type="button" className="entry-head">
        {head}
      </button>
      {children}
    </article>
  );
}
