import { useMemo, type ReactNode } from 'react';
import { explain, type Explained } from '../../shared/findings/explain.ts';
import { bySeverity } from '../../shared/trace/decision.ts';
import type { Finding, Step } from '../../shared/trace/step.ts';
import { Paged } from '../content/fold.tsx';
import { TextBlock } from '../content/text-block.tsx';
import type { StepViewProps } from '../inspector/step-view.ts';
import type { PaneProps } from '../state/pane.ts';
import { Callout, SEVERITY_TONES } from '../ui/display.tsx';
import { EvidenceList } from './evidence-list.tsx';
import { GuessBadge } from './finding-marks.tsx';
import { NextSteps } from './next-steps.tsx';
import './findings.css';

interface CardsProps {
  findings: readonly Finding[];
  steps: readonly Step[];
  here: string | null;
  actions?: (finding: Explained) => ReactNode;
}

function Card({
  finding,
  steps,
  here,
  actions,
}: Omit<CardsProps, 'findings'> & { finding: Explained }) {
  const { title, code, severity, guess, message, evidence, advice } = finding;
  return (
    <article className="finding-card" aria-label={title} data-guess={guess}>
      <Callout tone={SEVERITY_TONES[severity]}>
        <header className="row">
          <h4>{title}</h4>
          {guess && <GuessBadge />}
          {code !== title && <code className="faint truncate">{code}</code>}
        </header>
        <TextBlock text={message} lines={3} prose />
        <EvidenceList evidence={evidence} steps={steps} here={here} />
        <p className="muted">{advice}</p>
        {actions?.(finding)}
      </Callout>
    </article>
  );
}

function Cards({ findings, ...shared }: CardsProps) {
  const sorted = useMemo(() => findings.toSorted(bySeverity), [findings]);
  if (findings.length === 0) return null;
  return (
    <section className="stack" aria-label="Findings">
      <Paged items={sorted} pageSize={5}>
        {(finding, index) => (
          <Card key={index} finding={explain(finding, shared.steps)} {...shared} />
        )}
      </Paged>
    </section>
  );
}

/** A step's findings, and those about a whole run that point at it. */
export function StepFindings(props: StepViewProps) {
  const { trace, steps, step } = props;
  const findings = [
    // Retries have a section of their own.
    ...step.findings.filter(({ code }) => code !== 'retried'),
    ...trace.runFindings.filter(({ evidence }) => evidence?.[0]?.step === step.id),
  ];
  const actions = (finding: Explained) => <NextSteps {...props} finding={finding} />;
  return <Cards findings={findings} steps={steps} here={step.id} actions={actions} />;
}

export function RunFindings({ trace, steps }: PaneProps) {
  return <Cards findings={trace.runFindings} steps={steps} here={null} />;
}
