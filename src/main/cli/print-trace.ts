import { clip, formatDuration, formatTokens, plural } from '../../shared/text.ts';
import type { Severity } from '../../shared/trace/decision.ts';
import type { Report } from '../../shared/trace/report.ts';
import type { Finding, Step, StepStatus } from '../../shared/trace/step.ts';
import type { TraceListing, TraceStatus, TraceSummary } from '../../shared/trace/summary.ts';
import { printable, styled, type Style } from './terminal.ts';

const MARKS: Record<StepStatus | TraceStatus, [Style, string]> = {
  ok: ['green', '✓'],
  error: ['red', '✗'],
  denied: ['yellow', '⊘'],
  cancelled: ['dim', '■'],
  interrupted: ['yellow', '■'],
  running: ['cyan', '…'],
  waiting: ['yellow', '?'],
  paused: ['yellow', '?'],
};

const SEVERITY_STYLES: Record<Severity, Style> = { error: 'red', warning: 'yellow', info: 'dim' };

export function findingLine(
  { severity, code, message }: Finding,
  stream?: NodeJS.WriteStream,
): string {
  return `${styled(SEVERITY_STYLES[severity], `${severity} ${code}`, stream)}: ${printable(message)}`;
}

export function stepLines(step: Step, stream?: NodeJS.WriteStream): string {
  const { kind, label, outcome, status, startedAt, endedAt } = step;
  const isTimed = kind !== 'user' && startedAt !== null && endedAt !== null;
  const head = [
    styled(...MARKS[status], stream),
    styled('dim', kind.padEnd(9), stream),
    printable(label),
    isTimed ? styled('dim', formatDuration(endedAt - startedAt), stream) : '',
  ];
  const repeatsFinding = status === 'error' && step.findings.length > 0;
  const details = [
    ...(outcome && !repeatsFinding ? [styled('dim', `→ ${clip(outcome, 100)}`, stream)] : []),
    ...step.findings.map((finding) => findingLine(finding, stream)),
  ];
  return [head.join(' ').trimEnd(), ...details.flatMap((detail) => detail.split('\n'))].join(
    `\n${' '.repeat(12)}`,
  );
}

export function totalsLine(trace: TraceSummary): string {
  return printable(
    [
      trace.id,
      trace.status,
      trace.model,
      trace.format,
      plural(trace.modelCalls, 'model call'),
      plural(trace.toolCalls, 'tool call'),
      formatDuration(trace.durationMs),
      trace.tokens !== null && formatTokens(trace.tokens, trace.tokensEstimated),
    ]
      .filter(Boolean)
      .join(' · '),
  );
}

export function runFindings({ findings }: Report): Finding[] {
  return findings.filter((finding) => finding.step === null);
}

export function traceText(trace: TraceSummary, steps: readonly Step[], report: Report): string {
  return [
    `${styled('bold', trace.title)}\n${styled('dim', totalsLine(trace))}`,
    steps.map((step) => stepLines(step)).join('\n'),
    runFindings(report)
      .map((finding) => findingLine(finding))
      .join('\n'),
    printable(report.answer ?? ''),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** In local time, as 2026-01-31 09:05. */
const timeFormat = new Intl.DateTimeFormat('sv-SE', { dateStyle: 'short', timeStyle: 'short' });

export function listingLines({
  id,
  status,
  title,
  startedAt,
  addedAt,
  match,
}: TraceListing): string {
  const [style, mark] = MARKS[status];
  const line = [
    id,
    styled('dim', timeFormat.format(startedAt ?? addedAt)),
    styled(style, `${mark} ${status.padEnd(11)}`),
    printable(clip(title, 80)),
  ].join('  ');
  if (!match) return line;
  return `${line}\n  ${styled('dim', match.before)}${styled('bold', match.match)}${styled('dim', match.after)}`;
}
