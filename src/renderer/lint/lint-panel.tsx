import { CircleAlert, CircleCheck, Info, TriangleAlert, type LucideIcon } from 'lucide-react';
import { useMemo } from 'react';
import { WHOLE_LIST, type LintFinding } from '../../shared/lint/finding.ts';
import { summarise } from '../../shared/lint/summarise.ts';
import { countsInWords, visible } from '../../shared/lint/wording.ts';
import { bySeverity, type Severity } from '../../shared/trace/decision.ts';
import { Paged, TextButton } from '../content/fold.tsx';
import { Section, SEVERITY_TONES } from '../ui/display.tsx';
import './lint-panel.css';

const ICONS: Record<Severity, LucideIcon> = {
  error: CircleAlert,
  warning: TriangleAlert,
  info: Info,
};

export interface LintPanelProps {
  findings: readonly LintFinding[];
  /** Given for the findings of several tools: each then names its tool, as a link. */
  onShowTool?: (name: string) => void;
}

function FindingRow({
  finding: { tool, code, severity, message, fix },
  onShowTool,
}: { finding: LintFinding } & Pick<LintPanelProps, 'onShowTool'>) {
  const Icon = ICONS[severity];
  return (
    <article className="lint-finding" data-tone={SEVERITY_TONES[severity]} aria-label={code}>
      <Icon aria-hidden />
      <div>
        {onShowTool && tool !== WHOLE_LIST && (
          <TextButton onClick={() => onShowTool(tool)}>{visible(tool)}</TextButton>
        )}
        <p>
          <span className="visually-hidden">{severity}: </span>
          {message}
        </p>
        <p className="muted">
          {fix} <code className="faint">{code}</code>
        </p>
      </div>
    </article>
  );
}

export function LintPanel({ findings, onShowTool }: LintPanelProps) {
  const shown = useMemo(() => summarise(findings).toSorted(bySeverity), [findings]);
  const counts = (
    <output className="lint-counts row">
      {shown.length === 0 && <CircleCheck aria-hidden />}
      {countsInWords(shown) || 'No findings'}
    </output>
  );
  return (
    <Section title="Lint" actions={counts}>
      {shown.length > 0 && (
        <div className="lint-findings">
          <Paged items={shown}>
            {(finding, index) => (
              <FindingRow key={index} finding={finding} onShowTool={onShowTool} />
            )}
          </Paged>
        </div>
      )}
    </Section>
  );
}
