import { marksOf } from '../../../shared/debug/change-words.ts';
import type { Quote } from '../../../shared/findings/evidence.ts';
import type { Explained } from '../../../shared/findings/explain.ts';
import { fullStepName } from '../../../shared/findings/step-name.ts';
import { clip, formatDuration, formatTokens, plural } from '../../../shared/text.ts';
import type { Severity } from '../../../shared/trace/decision.ts';
import { stepAt } from '../../../shared/trace/playhead.ts';
import type { Report } from '../../../shared/trace/report.ts';
import {
  durationMsOf,
  type Finding,
  type Step,
  type StepStatus,
} from '../../../shared/trace/step.ts';
import type { TraceListing, TraceStatus, TraceSummary } from '../../../shared/trace/summary.ts';
import { printable, styled, type Style } from '../terminal.ts';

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

function findingName({ severity, code, guess }: Finding, stream?: NodeJS.WriteStream): string {
  const name = styled(SEVERITY_STYLES[severity], printable(`${severity} ${code}`), stream);
  return guess ? `${name} (a guess)` : name;
}

export function findingLine(finding: Finding, stream?: NodeJS.WriteStream): string {
  return `${findingName(finding, stream)}: ${printable(finding.message)}`;
}

function quoteLine({ before, match, after }: Quote): string {
  const flat = (text: string) => printable(text.replace(/\s+/g, ' '));
  // The marks are for a pipe, which gets no bold.
  const marked = match && styled('bold', `»${flat(match)}«`);
  return styled('dim', flat(before)) + marked + styled('dim', flat(after));
}

function placeOf(id: string | null, steps: readonly Step[]): string {
  const step = steps.find((candidate) => candidate.id === id);
  return step ? printable(fullStepName(step, steps)) : 'the whole run';
}

function explainedLines(finding: Explained, steps: readonly Step[]): string {
  const evidence = finding.evidence.map(({ step, label, quote }) => {
    const isElsewhere = step !== null && step !== finding.step;
    const shown = [isElsewhere && placeOf(step, steps), quote && quoteLine(quote)];
    return `${printable(label)}: ${shown.filter(Boolean).join(', ')}`;
  });
  const lines = [
    ...findingLine(finding).split('\n'),
    `At: ${placeOf(finding.step, steps)}`,
    ...evidence,
    `To do: ${finding.advice}`,
  ];
  return lines.join('\n    ');
}

export function stepLines(
  step: Step,
  stream?: NodeJS.WriteStream,
  findingText = findingLine,
): string {
  const { kind, label, outcome, status } = stepAt(step, null) ?? step;
  const durationMs = durationMsOf(step);
  const head = [
    styled(...MARKS[status], stream),
    styled('dim', kind.padEnd(9), stream),
    printable(label),
    durationMs === null ? '' : styled('dim', formatDuration(durationMs), stream),
  ];
  const repeatsFinding =
    step.status === 'error' && outcome === step.outcome && step.findings.length > 0;
  const details = [
    ...(outcome && !repeatsFinding ? [styled('dim', `→ ${clip(outcome, 100)}`, stream)] : []),
    ...marksOf(step).map((mark) => styled('cyan', mark, stream)),
    ...step.findings.map((finding) => findingText(finding, stream)),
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
      trace.fork && `fork of ${trace.fork.parent}`,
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

const tagWords = (tags: readonly string[] = []) =>
  tags.map((tag) => styled('cyan', printable(`#${tag}`)));

export function traceText(trace: TraceSummary, steps: readonly Step[], report: Report): string {
  return [
    `${styled('bold', trace.title)}\n${styled('dim', totalsLine(trace))}`,
    tagWords(trace.tags).join('  '),
    printable(trace.note ?? ''),
    steps.map((step) => stepLines(step, undefined, findingName)).join('\n'),
    printable(report.answer ?? ''),
    report.findings.length > 0 && styled('bold', plural(report.findings.length, 'finding')),
    ...report.findings.map((finding) => explainedLines(finding, steps)),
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
  fork,
  match,
  errors,
  warnings,
  tags,
}: TraceListing): string {
  const [style, mark] = MARKS[status];
  const line = [
    id,
    styled('dim', timeFormat.format(fork ? addedAt : (startedAt ?? addedAt))),
    styled(style, `${mark} ${status.padEnd(11)}`),
    printable(clip(title, 80)),
    ...tagWords(tags),
    ...(fork ? [styled('dim', printable(`fork of ${fork.parent}`))] : []),
    ...(errors > 0 ? [styled('red', plural(errors, 'error'))] : []),
    ...(warnings > 0 ? [styled('yellow', plural(warnings, 'warning'))] : []),
  ].join('  ');
  if (!match) return line;
  return `${line}\n  ${styled('dim', match.before)}${styled('bold', match.match)}${styled('dim', match.after)}`;
}
