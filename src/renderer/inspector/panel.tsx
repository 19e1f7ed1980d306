import type { ComponentProps, ReactNode } from 'react';
import { formatDuration } from '../../shared/text.ts';
import { ordinalOf } from '../../shared/trace/step-index.ts';
import type { Step } from '../../shared/trace/step.ts';
import { StepDuration } from '../content/step-duration.tsx';
import { TextBlock } from '../content/text-block.tsx';
import { ChangeMarks } from '../debug/change-marks.tsx';
import { statusOf } from '../playback/step-tree.ts';
import { kindName } from '../playback/step-words.ts';
import { hoverStep, selectStep } from '../state/view.ts';
import { Section } from '../ui/display.tsx';
import { KindIcon, STATUSES, StatusIcon } from '../ui/step-icons.tsx';
import { useStateAt } from './use-state-at.ts';

interface InspectorHeaderProps {
  icon: ReactNode;
  title: string;
  mono?: boolean;
  action?: ReactNode;
  children: ReactNode;
}

export function InspectorHeader({ icon, title, mono, action, children }: InspectorHeaderProps) {
  return (
    <header className="inspector-header">
      {icon}
      <div className="spacer">
        <h2 data-mono={mono}>{title}</h2>
        <p>{children}</p>
      </div>
      {action}
    </header>
  );
}

/** `Model call 2`, or just the kind where a number would tell nothing. */
export function kindLabel(step: Step, steps: readonly Step[]): string {
  if (step.asks) return step.asks === 'sampling' ? 'Sampling request' : 'Elicitation';
  const label = kindName(step);
  if (step.kind !== 'model' && step.kind !== 'user') return label;
  return `${label} ${ordinalOf(steps, step.id)}`;
}

export function StatusLabel({ status }: ComponentProps<typeof StatusIcon>) {
  return (
    <span className="status-label">
      <span aria-hidden>
        <StatusIcon status={status} />
      </span>
      {STATUSES[status].label}
    </span>
  );
}

export function Panel({ children }: { children: ReactNode }) {
  return <div className="inspector-panel">{children}</div>;
}

export function offsetLabel(at: number | null, origin: number | null): string {
  return at === null || origin === null ? '' : `+${formatDuration(Math.max(0, at - origin))}`;
}

interface RetriesProps {
  step: Step;
  retries: readonly { at: number | null; attempt: number; reason: string; waitMs: number }[];
}

export function Retries({ step, retries }: RetriesProps) {
  if (retries.length === 0) return null;
  return (
    <Section title="Retries">
      <ol className="timed-list">
        {retries.map(({ at, attempt, reason, waitMs }, index) => (
          <li key={index}>
            <time>{offsetLabel(at, step.startedAt)}</time>
            <div>
              <b>Attempt {attempt} failed</b>
              <span className="faint"> · next after {formatDuration(waitMs)}</span>
              <TextBlock text={reason} lines={3} prose />
            </div>
          </li>
        ))}
      </ol>
    </Section>
  );
}

export function StepLink({ step, steps }: { step: Step; steps: readonly Step[] }) {
  const now = useStateAt(step, steps);
  return (
    <button
      type="button"
      className="step-link"
      onClick={() => {
        hoverStep(null);
        selectStep(step.id);
      }}
      onMouseEnter={() => hoverStep(step.id)}
      onMouseLeave={() => hoverStep(null)}
    >
      <KindIcon kind={step.kind} />
      <span className="step-link-text">
        <span className="row">
          <b className={step.kind === 'tool' ? 'spacer mono' : 'spacer'}>{(now ?? step).label}</b>
          {now && <ChangeMarks step={now} />}
          {now && <StatusIcon status={statusOf(now)} />}
        </span>
        {now?.outcome && (
          <span className="row">
            <span className="spacer faint truncate">{now.outcome}</span>
            <StepDuration step={now} />
          </span>
        )}
      </span>
    </button>
  );
}
