import { CircleAlert, Info, TriangleAlert } from 'lucide-react';
import { kindOf } from '../../shared/findings/registry.ts';
import { bySeverity, type Severity } from '../../shared/trace/decision.ts';
import type { Finding, Step } from '../../shared/trace/step.ts';
import { Badge, SEVERITY_TONES } from '../ui/display.tsx';
import './findings.css';

const SEVERITIES = {
  error: { icon: CircleAlert, label: 'Error' },
  warning: { icon: TriangleAlert, label: 'Warning' },
  info: { icon: Info, label: 'Note' },
};

export function SeverityIcon({ severity }: { severity: Severity }) {
  const { icon: Icon, label } = SEVERITIES[severity];
  return <Icon className="status-icon" data-tone={SEVERITY_TONES[severity]} aria-label={label} />;
}

export function GuessBadge() {
  return (
    <span className="guess-badge" title="A pattern suggests this. The trace does not prove it.">
      Guess
    </span>
  );
}

/** Retries have a mark of their own. */
function marked({ findings }: Step): Finding[] {
  return findings.filter(({ code }) => code !== 'retried').toSorted(bySeverity);
}

function titlesOf(findings: readonly Finding[]): string {
  const titles = findings.map(
    ({ code, guess }) => kindOf(code).title + (guess ? ' (a guess)' : ''),
  );
  return [...new Set(titles)].join('\n');
}

/** For a graph's node: its worst finding, by name where there is room. */
export function FindingBadge({ step, named = false }: { step: Step; named?: boolean }) {
  const findings = marked(step);
  const [worst] = findings;
  // The node already shows that it failed, and the room is better spent on the tool's own words.
  const addsNothing =
    findings.length === 1 && step.status === 'error' && (!named || worst?.code === 'tool-error');
  if (!worst || addsNothing) return null;
  const more = findings.length > 1 ? ` +${findings.length - 1}` : '';
  const name = kindOf(worst.code).title + (worst.guess ? '?' : '') + more;
  return (
    <Badge
      tone={SEVERITY_TONES[worst.severity]}
      icon={SEVERITIES[worst.severity].icon}
      title={titlesOf(findings)}
    >
      {named ? name : findings.length}
    </Badge>
  );
}

/** For a timeline's row. A failed step's own icon already says as much. */
export function FindingMark({ step }: { step: Step }) {
  const findings = marked(step);
  const [worst] = findings;
  if (!worst || step.status === 'error') return null;
  return (
    <span className="finding-mark" title={titlesOf(findings)}>
      <SeverityIcon severity={worst.severity} />
    </span>
  );
}
