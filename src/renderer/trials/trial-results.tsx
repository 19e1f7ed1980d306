import { FlaskConicalOff, X } from 'lucide-react';
import { useEffect, useMemo, useState } from 'react';
import { planCaveats, resultCaveats, voidingReasons } from '../../shared/experiment/caveats.ts';
import type { Experiment, Sample } from '../../shared/experiment/record.ts';
import type { Note } from '../../shared/trace/decision.ts';
import { ApplyInProxy } from '../connect/apply-in-proxy.tsx';
import { Caveats } from '../experiments/caveats.tsx';
import { DifferenceList } from '../experiments/difference-list.tsx';
import { armDifferences } from '../experiments/differences.ts';
import { RunProgress } from '../experiments/run-progress.tsx';
import { SampleView } from '../experiments/sample-view.tsx';
import { SaveEdit } from '../experiments/save-edit.tsx';
import { useEstimate } from '../experiments/use-estimate.ts';
import { useExperiment, type LiveExperiment } from '../experiments/use-experiment.ts';
import { useDocumentTitle } from '../shell/use-document-title.ts';
import { IconButton } from '../ui/button.tsx';
import { EmptyState, Pending } from '../ui/display.tsx';
import { ArmCard, choiceRows } from './arm-card.tsx';
import { ArmLetter } from './arm-letter.tsx';
import { ChoiceName } from './choice.tsx';
import { TrialHeader } from './trial-header.tsx';
import { VerdictCard } from './verdict-card.tsx';
import { resultNote } from './verdict.ts';
import './results.css';
import './samples.css';

const LEGEND = [
  ['expected', 'Expected choice'],
  ['other', 'Another choice'],
  ['unparsed', 'Unreadable reply'],
  ['failed', 'Failed request'],
] as const;

const openMark = () => document.querySelector<HTMLElement>('.sample-mark[aria-current="true"]');

function endingNotes({ status, problem }: Experiment): Note[] {
  if (problem !== null) return [{ code: status, severity: 'error', message: problem }];
  const message = 'The trial was interrupted: the process that ran it ended first.';
  return status === 'interrupted' ? [{ code: status, severity: 'warning', message }] : [];
}

interface TrialProps {
  trial: LiveExperiment;
}

function Changes({ trial, reasons }: TrialProps & { reasons: readonly (string | null)[] }) {
  const { plan, results, experiment } = trial;
  const differences = useMemo(() => {
    const [baseline] = plan.arms;
    return plan.arms.map((arm) => (baseline ? armDifferences(baseline, arm, plan.tools) : []));
  }, [plan]);
  return (
    <section className="trial-card trial-changes" aria-label="What differs">
      {results.comparisons.map((comparison, place) => {
        const { arm: index, verdict } = comparison;
        const [baseline, arm, own = []] = [plan.arms[0], plan.arms[index], differences[index]];
        if (!baseline || !arm) return null;
        const voidedBy = reasons[place] ?? null;
        return (
          <div key={index}>
            <h3 className="row">
              <ArmLetter index={index} />
              <span className="truncate" title={arm.label}>
                {arm.label}
              </span>
            </h3>
            {own.length > 0 ? (
              <DifferenceList differences={own} />
            ) : (
              <p className="absent">Nothing differs from {baseline.label}.</p>
            )}
            {experiment.status !== 'running' && plan.subject.traceId && (
              <ApplyInProxy
                traceId={plan.subject.traceId}
                plan={plan}
                arm={arm}
                isProven={verdict === 'better' && !voidedBy}
              />
            )}
            {experiment.status !== 'running' && (
              <SaveEdit
                plan={plan}
                baseline={baseline}
                arm={arm}
                note={resultNote(trial, comparison, voidedBy)}
                isProven={verdict === 'better' && !voidedBy}
              />
            )}
          </div>
        );
      })}
    </section>
  );
}

function SamplePanel(props: TrialProps & { sample: Sample; onClose: () => void }) {
  const { trial, sample, onClose } = props;
  useEffect(() => {
    function closeOnEscape({ key, defaultPrevented }: KeyboardEvent) {
      if (key === 'Escape' && !defaultPrevented) onClose();
    }
    addEventListener('keydown', closeOnEscape);
    return () => removeEventListener('keydown', closeOnEscape);
  }, [onClose]);
  return (
    <aside className="sample-panel" aria-label="Sample">
      <header className="row">
        <ArmLetter index={sample.arm} />
        <div className="spacer">
          <h2 className="row">
            <ChoiceName choice={sample.choice} />
          </h2>
          <p className="absent truncate">
            {trial.plan.arms[sample.arm]?.label}, sample {sample.repeat + 1} of {trial.plan.samples}
          </p>
        </div>
        <IconButton icon={X} label="Close the sample" shortcut="Esc" onClick={onClose} />
      </header>
      <div>
        <SampleView experimentId={trial.experiment.id} plan={trial.plan} sample={sample} />
      </div>
    </aside>
  );
}

function Trial({ trial }: TrialProps) {
  const { plan, results, experiment, samples } = trial;
  const [open, setOpen] = useState<Sample | null>(null);
  const estimate = useEstimate(plan);
  const caveats = useMemo(() => planCaveats(plan), [plan]);
  const reasons = useMemo(() => voidingReasons(plan), [plan]);
  const notes = [
    ...endingNotes(experiment),
    ...resultCaveats(experiment, results, samples),
    ...caveats,
  ];
  const isGreedy = caveats.some(({ code, severity }) => code === 'greedy' && severity !== 'info');
  const rows = choiceRows(plan, results);
  // With many arms it is long, so it goes below the bars that are filling in.
  const changes = <Changes trial={trial} reasons={reasons} />;
  // The panel takes room from the cards, which can push the mark out of view.
  useEffect(() => {
    if (open) openMark()?.scrollIntoView({ block: 'nearest' });
  }, [open]);
  function close() {
    openMark()?.focus();
    setOpen(null);
  }
  return (
    <div className="trial">
      <TrialHeader trial={trial} />
      <div className="trial-results">
        <div className="trial-column">
          {experiment.status === 'running' && (
            <div className="trial-card trial-running">
              <RunProgress run={trial} />
              <p className="absent">The arms take turns. The verdict comes when the trial ends.</p>
            </div>
          )}
          <div className="trial-verdicts stack" aria-live="polite">
            {experiment.status !== 'running' &&
              results.comparisons.map((comparison, place) => (
                <VerdictCard
                  key={comparison.arm}
                  plan={plan}
                  results={results}
                  comparison={comparison}
                  voidedBy={reasons[place] ?? null}
                />
              ))}
          </div>
          <Caveats notes={notes} />
          {plan.arms.length === 2 && changes}
          <div className="arm-cards" data-arms={plan.arms.length}>
            {plan.arms.map((_arm, index) => (
              <ArmCard
                key={index}
                plan={plan}
                results={results}
                index={index}
                rows={rows}
                estimate={estimate}
                showInterval={!isGreedy}
                samples={samples.filter(({ arm }) => arm === index)}
                open={open}
                onOpen={setOpen}
              />
            ))}
          </div>
          <ul className="mark-legend" aria-label="Legend">
            {LEGEND.map(([kind, label]) => (
              <li key={kind}>
                <span className="sample-mark" data-choice={kind} />
                {label}
              </li>
            ))}
            <li>
              <span className="sample-mark" data-choice="other" data-invalid />
              Invalid arguments
            </li>
            <li>Click a mark to read its sample.</li>
          </ul>
          {plan.arms.length > 2 && changes}
        </div>
        {open && <SamplePanel trial={trial} sample={open} onClose={close} />}
      </div>
    </div>
  );
}

export function TrialResults({ id }: { id: string }) {
  const { data: trial, error } = useExperiment(id);
  useDocumentTitle(trial ? `Trial: ${trial.experiment.title}` : 'Trial');
  if (trial === undefined) return <Pending error={error} />;
  if (trial === null || trial.plan.kind !== 'trial') {
    return (
      <EmptyState icon={FlaskConicalOff} title="There is no such trial">
        It may have been deleted.
      </EmptyState>
    );
  }
  return <Trial trial={trial} />;
}
