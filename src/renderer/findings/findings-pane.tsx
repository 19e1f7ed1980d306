import { CircleCheck } from 'lucide-react';
import { useMemo, useState } from 'react';
import { explain } from '../../shared/findings/explain.ts';
import { stepName } from '../../shared/findings/step-name.ts';
import { clip } from '../../shared/text.ts';
import { stepById } from '../../shared/trace/step-index.ts';
import type { Finding, Step } from '../../shared/trace/step.ts';
import { isLive, type TraceSummary } from '../../shared/trace/summary.ts';
import { useStepsAt } from '../content/at-playhead.ts';
import { Paged } from '../content/fold.tsx';
import type { PaneProps } from '../state/pane.ts';
import { hoverStep, useView } from '../state/view.ts';
import { EmptyState } from '../ui/display.tsx';
import { Segmented } from '../ui/tabs.tsx';
import { GuessBadge, SeverityIcon } from './finding-marks.tsx';
import { showStep } from './show-step.ts';
import './findings.css';

const MESSAGE_LENGTH = 260;

const SHOWN = [
  { value: 'all', label: 'All' },
  { value: 'error', label: 'Errors' },
  { value: 'warning', label: 'Warnings' },
  { value: 'info', label: 'Notes' },
] as const;

export function findingTotal({ findingCounts }: TraceSummary): number | undefined {
  return findingCounts.reduce((sum, { count }) => sum + count, 0) || undefined;
}

function Row({ finding, steps }: { finding: Finding; steps: readonly Step[] }) {
  const { title, severity, guess, message, evidence } = explain(finding, steps);
  const id = finding.step ?? evidence[0]?.step ?? null;
  const step = stepById(steps, finding.step);
  const isSelected = useView((view) => view.step === id);
  return (
    <li>
      <button
        type="button"
        className="finding-row"
        aria-current={isSelected}
        onClick={() => showStep(id)}
        onMouseEnter={() => hoverStep(id)}
        onMouseLeave={() => hoverStep(null)}
      >
        <SeverityIcon severity={severity} />
        <span className="row">
          <b>{title}</b>
          {guess && <GuessBadge />}
          <span className={step?.kind === 'tool' ? 'faint truncate mono' : 'faint truncate'}>
            {step ? stepName(step, steps) : 'Whole trace'}
          </span>
        </span>
        <span className="muted">{clip(message, MESSAGE_LENGTH)}</span>
      </button>
    </li>
  );
}

export function FindingList({ findings, steps }: { findings: Finding[]; steps: readonly Step[] }) {
  return (
    <ul className="finding-list" aria-label="Findings">
      <Paged items={findings}>
        {(finding, index) => <Row key={index} finding={finding} steps={steps} />}
      </Paged>
    </ul>
  );
}

/** The findings of the steps at the playhead. */
export function useStepFindings(steps: readonly Step[]): Finding[] {
  const begun = useStepsAt(steps);
  return useMemo(() => begun.flatMap((step) => step.findings), [begun]);
}

export function FindingsPane({ trace, steps }: PaneProps) {
  const [shown, setShown] = useState<(typeof SHOWN)[number]['value']>('all');
  const isRewound = useView(
    ({ playhead }) => playhead !== null && playhead < (trace.endedAt ?? playhead),
  );
  const findings = [...useStepFindings(steps), ...(isRewound ? [] : trace.runFindings)];
  if (findings.length === 0) {
    const when = isRewound ? ' up to the playhead' : isLive(trace) ? ' so far' : '';
    return (
      <EmptyState icon={CircleCheck} title={`No findings${when}`}>
        Rules check each reply, call, result and context. They cannot tell whether the model chose
        the right tool or gave the right answer.
      </EmptyState>
    );
  }
  const ofKind = (kind: typeof shown) =>
    findings.filter(({ severity }) => kind === 'all' || severity === kind);
  const choices = SHOWN.filter(({ value }) => value === shown || ofKind(value).length > 0).map(
    ({ value, label }) => ({ value, label: `${label} ${ofKind(value).length}` }),
  );
  return (
    <div className="findings-pane">
      <Segmented label="Severity" choices={choices} value={shown} onChange={setShown} />
      <FindingList findings={ofKind(shown)} steps={steps} />
    </div>
  );
}
