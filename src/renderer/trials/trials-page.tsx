import { useView } from '../state/view.ts';
import { Boundary } from '../ui/boundary.tsx';
import { TrialResults } from './trial-results.tsx';
import { TrialSetup } from './trial-setup.tsx';
import { TrialsHome } from './trials-home.tsx';
import './trials.css';

export function TrialsPage() {
  const experiment = useView((view) => view.experiment);
  const trace = useView((view) => view.trace);
  const step = useView((view) => view.step);
  return (
    <Boundary key={`${experiment} ${trace} ${step}`}>
      {experiment !== null ? (
        <TrialResults id={experiment} />
      ) : trace !== null && step !== null ? (
        <TrialSetup traceId={trace} step={step} />
      ) : (
        <TrialsHome />
      )}
    </Boundary>
  );
}
