import type { Evidence, Quote } from '../../shared/findings/evidence.ts';
import { fullStepName } from '../../shared/findings/step-name.ts';
import { stepById } from '../../shared/trace/step-index.ts';
import type { Step } from '../../shared/trace/step.ts';
import { hoverStep } from '../state/view.ts';
import { showStep } from './show-step.ts';

function Quoted({ before, match, after }: Quote) {
  if (before + match + after === '') return <p className="absent">Empty text</p>;
  return (
    <blockquote className="finding-quote mono">
      {before}
      {match && <mark>{match}</mark>}
      {after}
    </blockquote>
  );
}

interface EvidenceListProps {
  evidence: readonly Evidence[];
  steps: readonly Step[];
  /** The step on show, which needs no link. */
  here: string | null;
}

export function EvidenceList({ evidence, steps, here }: EvidenceListProps) {
  const shown = evidence.filter(({ step, quote }) => quote !== null || step !== here);
  if (shown.length === 0) return null;
  return (
    <ul className="finding-evidence" aria-label="Evidence">
      {shown.map(({ step: id, label, quote }, index) => {
        const step = id === here ? undefined : stepById(steps, id);
        return (
          <li key={index}>
            <div className="row">
              <span className="faint">{label}</span>
              {step && (
                <button
                  type="button"
                  className="text-button truncate"
                  onClick={() => showStep(step.id)}
                  onMouseEnter={() => hoverStep(step.id)}
                  onMouseLeave={() => hoverStep(null)}
                >
                  {fullStepName(step, steps)}
                </button>
              )}
            </div>
            {quote && <Quoted {...quote} />}
          </li>
        );
      })}
    </ul>
  );
}
