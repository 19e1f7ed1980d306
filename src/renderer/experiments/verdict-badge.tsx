import {
  CircleQuestionMark,
  TrendingDown,
  TrendingUp,
  TriangleAlert,
  type LucideIcon,
} from 'lucide-react';
import type { Verdict } from '../../shared/experiment/record.ts';
import { Badge, type Tone } from '../ui/display.tsx';

export const VERDICTS: Record<Verdict, { label: string; tone: Tone; icon: LucideIcon }> = {
  better: { label: 'Better', tone: 'success', icon: TrendingUp },
  worse: { label: 'Worse', tone: 'failure', icon: TrendingDown },
  unclear: { label: 'Unclear', tone: 'neutral', icon: CircleQuestionMark },
};

export const NO_VERDICT = { label: 'No verdict', tone: 'warning', icon: TriangleAlert } as const;

interface VerdictBadgeProps {
  verdict: Verdict;
  /** A caveat makes the verdict meaningless, so it is withheld. */
  meaningless?: boolean;
}

export function VerdictBadge({ verdict, meaningless = false }: VerdictBadgeProps) {
  const { label, tone, icon } = meaningless ? NO_VERDICT : VERDICTS[verdict];
  return (
    <Badge tone={tone} icon={icon}>
      {label}
    </Badge>
  );
}
