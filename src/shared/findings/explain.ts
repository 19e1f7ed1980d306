import { formatCount, plural } from '../text.ts';
import { stepById } from '../trace/step-index.ts';
import type { Finding, Step } from '../trace/step.ts';
import type { Evidence } from './evidence.ts';
import { kindOf } from './registry.ts';

/** What a heavy result has cost so far. Token counts are estimates. */
export interface Cost {
  resultTokens: number;
  /** The model calls that were sent it. */
  modelCalls: number;
  totalTokens: number;
}

/** A finding as it is shown and reported. */
export interface Explained extends Omit<Finding, 'weight'> {
  title: string;
  advice: string;
  guess: boolean;
  evidence: Evidence[];
  cost?: Cost;
}

function costOf({ weight, step }: Finding, steps: readonly Step[]): Cost | undefined {
  if (!weight) return undefined;
  const from = stepById(steps, step)?.firstSeq ?? 0;
  const until = weight.untilSeq ?? Infinity;
  const modelCalls = steps.filter(
    ({ kind, firstSeq }) => kind === 'model' && firstSeq > from && firstSeq < until,
  ).length;
  return { resultTokens: weight.tokens, modelCalls, totalTokens: weight.tokens * modelCalls };
}

function costWords({ modelCalls, totalTokens }: Cost): string {
  if (modelCalls === 0) return 'No model call has been sent it whole.';
  const calls = plural(modelCalls, 'later model call');
  return `It cost about ${formatCount(totalTokens)} tokens over ${calls}.`;
}

/** Adds what is not stored: the advice, and the figures that grow with the run. */
export function explain(finding: Finding, steps: readonly Step[]): Explained {
  const { weight: _weight, guess = false, evidence = [], ...stored } = finding;
  const { title, advice: usual } = kindOf(finding.code);
  const isInjected =
    (finding.code === 'timeout' || finding.code === 'tool-error') &&
    stepById(steps, finding.step)?.source === 'user';
  const advice = isInjected ? 'You injected this. See how the next model call copes.' : usual;
  const cost = costOf(finding, steps);
  const message = cost ? `${finding.message} ${costWords(cost)}` : finding.message;
  return { ...stored, message, title, advice, guess, evidence, ...(cost && { cost }) };
}

/** In the order of the steps, with those about a whole run last. */
export function explainAll(steps: readonly Step[], runFindings: readonly Finding[]): Explained[] {
  return [...steps.flatMap((step) => step.findings), ...runFindings].map((finding) =>
    explain(finding, steps),
  );
}
