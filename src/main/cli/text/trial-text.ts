import type { Plan } from '../../../shared/experiment/plan.ts';
import type { Experiment, Verdict } from '../../../shared/experiment/record.ts';
import type { ArmResult, Results } from '../../../shared/experiment/results.ts';
import { formatDifference, formatRate } from '../../../shared/experiment/wording.ts';
import { clip } from '../../../shared/text.ts';
import type { Note } from '../../../shared/trace/decision.ts';
import { printable, styled, type Style } from '../terminal.ts';

const BAR_WIDTH = 20;
const NAME_WIDTH = 40;
const VERDICT_STYLES: Record<Verdict, Style> = { better: 'green', worse: 'red', unclear: 'yellow' };

interface FinishedTrial {
  experiment: Experiment;
  plan: Plan;
  results: Results;
  caveats: Note[];
  /** The expected tool as the user named it, which is how the output names it too. */
  typed: string;
}

export function trialJson({ experiment, plan, results, caveats, typed }: FinishedTrial) {
  const key = plan.cases[0]?.expect;
  const side = (arm: ArmResult | undefined) => ({
    samples: arm?.answered ?? 0,
    choices: Object.fromEntries(
      (arm?.choices ?? []).map(({ choice, count }) => [choice === key ? typed : choice, count]),
    ),
    failed: arm?.failed ?? 0,
    passed: arm?.passed ?? 0,
    rate: arm?.rate ?? null,
    invalidArguments: arm?.invalidArguments ?? 0,
    inputTokens: arm?.inputTokens ?? null,
  });
  const [comparison] = results.comparisons;
  return {
    id: experiment.id,
    status: experiment.status,
    expect: typed,
    before: side(results.arms[0]),
    after: side(results.arms[1]),
    difference: comparison?.difference ?? null,
    verdict: comparison?.verdict ?? 'unclear',
    voidedBy: experiment.outcome?.voidedBy[0] ?? null,
    caveats,
  };
}

type Trial = ReturnType<typeof trialJson>;

function sideText(label: string, side: Trial['before'], expect: string, width: number): string {
  const facts = [
    side.rate ? `${side.passed} of ${side.samples} right, ${formatRate(side.rate)}` : 'no answers',
    side.invalidArguments > 0 && `${side.invalidArguments} with invalid arguments`,
    side.failed > 0 && `${side.failed} failed`,
    side.inputTokens !== null && `${Math.round(side.inputTokens)} tokens in`,
  ];
  const bars = Object.entries(side.choices).map(([choice, count]) => {
    const bar = '█'.repeat(Math.max(1, Math.round((count / side.samples) * BAR_WIDTH)));
    const name = printable(clip(choice, NAME_WIDTH).padEnd(width));
    return `  ${name} ${styled(choice === expect ? 'green' : 'dim', bar)} ${count}`;
  });
  return [`${styled('bold', label)} ${facts.filter(Boolean).join(' · ')}`, ...bars].join('\n');
}

export function trialText({ expect, before, after, difference, verdict, voidedBy }: Trial): string {
  const names = Object.keys({ ...before.choices, ...after.choices });
  const width = Math.max(0, ...names.map((name) => clip(name, NAME_WIDTH).length));
  const reason = difference
    ? `${formatDifference(difference)} for ${printable(expect)}, at 95% confidence`
    : 'there is nothing to compare';
  return [
    sideText('Before', before, expect, width),
    sideText('After ', after, expect, width),
    voidedBy
      ? `${styled('yellow', 'no verdict')}: ${voidedBy}`
      : `${styled(VERDICT_STYLES[verdict], verdict)}: ${reason}`,
  ].join('\n\n');
}
