import {
  CircleAlert,
  CircleCheck,
  Info,
  LoaderCircle,
  TriangleAlert,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { messageOf } from '../../shared/errors.ts';
import type { Severity } from '../../shared/trace/decision.ts';
import { CopyButton } from './button.tsx';
import './display.css';

export type Tone = 'neutral' | 'accent' | 'success' | 'warning' | 'failure';

export const SEVERITY_TONES: Record<Severity, Tone> = {
  error: 'failure',
  warning: 'warning',
  info: 'neutral',
};

const TONE_ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  accent: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  failure: CircleAlert,
};

interface BadgeProps {
  tone?: Tone;
  icon?: LucideIcon;
  title?: string;
  children?: ReactNode;
}

export function Badge({ tone = 'neutral', icon: Icon, title, children }: BadgeProps) {
  return (
    <span className="badge" data-tone={tone} title={title}>
      {Icon && <Icon aria-hidden />}
      {children}
    </span>
  );
}

export function Callout({ tone = 'neutral', children }: { tone?: Tone; children: ReactNode }) {
  const Icon = TONE_ICONS[tone];
  return (
    <div className="callout" data-tone={tone}>
      <Icon aria-hidden />
      <div className="copyable">
        {children}
        {tone === 'failure' && <CopyButton floating="corner" label="Copy this error" />}
      </div>
    </div>
  );
}

export function Section({
  title,
  actions,
  children,
}: {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}) {
  return (
    <section className="section stack" aria-label={title}>
      <header className="row">
        <h3 className="spacer">{title}</h3>
        {actions}
      </header>
      {children}
    </section>
  );
}

export function EmptyState({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
}) {
  return (
    <div className="empty-state">
      <Icon aria-hidden />
      <h2>{title}</h2>
      {children && <div>{children}</div>}
    </div>
  );
}

export function Loading() {
  return (
    <output className="empty-state loading" aria-label="Loading">
      <LoaderCircle className="spinning" aria-hidden />
    </output>
  );
}

export function LoadFailed({ error }: { error: unknown }) {
  return (
    <EmptyState icon={CircleAlert} title="This could not be shown">
      <p className="copyable">
        {messageOf(error)}
        <CopyButton floating="after" label="Copy this error" />
      </p>
    </EmptyState>
  );
}

/** Stands in for what has not loaded: a spinner, or why it never will. */
export function Pending({ error }: { error: Error | null }) {
  return error ? <LoadFailed error={error} /> : <Loading />;
}
