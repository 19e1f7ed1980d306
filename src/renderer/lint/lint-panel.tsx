import type { LintFinding } from '../../shared/lint/finding.ts';

export interface LintPanelProps {
  findings: readonly LintFinding[];
  /** Given for the findings of several tools: each then names its tool, as a link. */
  onShowTool?: (name: string) => void;
}

export function LintPanel(_props: LintPanelProps) {
  return null;
}
