import { modelLabel } from '../../shared/agent/agent.ts';
import {
  DEFAULT_CONCURRENCY,
  DEFAULT_TRIAL_SAMPLES,
  MAX_CONCURRENCY,
  MAX_SAMPLES,
  type Arm,
  type FrozenCall,
  type Plan,
} from '../../shared/experiment/plan.ts';
import type { Note } from '../../shared/trace/decision.ts';
import type { ServerTool } from '../../shared/trace/tool.ts';
import { FORMAT_NAMES } from '../agents/format-choices.ts';
import { modelProblems } from '../agents/model-settings.ts';
import { armDifferences } from '../experiments/differences.ts';
import {
  awaitsConsent,
  ownTemperature,
  SAMPLING_TEMPERATURE,
  withSampling,
  type Draft,
} from './draft.ts';

export const armLetter = (index: number) => String.fromCharCode(65 + index);

/** Names an arm for what sets it apart, where a word can. */
function labelled(baseline: Arm, others: readonly Arm[], tools: readonly ServerTool[]): Arm[] {
  const changes = others.map((arm) => armDifferences(baseline, arm, tools));
  const aspects = changes.map((differences) => {
    if (differences.length === 1 && differences[0]?.aspect === 'format') return 'format';
    const isAnotherModel = differences.some(({ field }) => field === 'Model');
    return isAnotherModel && differences.every(({ aspect }) => aspect === 'model') ? 'model' : null;
  });
  const nameBy = (aspect: (typeof aspects)[number] | undefined, { format, model }: Arm) =>
    aspect && (aspect === 'format' ? FORMAT_NAMES[format] : modelLabel(model));
  const labels = [
    (new Set(aspects).size === 1 && nameBy(aspects[0], baseline)) || 'Before',
    ...others.map((arm, index) => nameBy(aspects[index], arm) ?? 'After'),
  ];
  return [baseline, ...others].map((arm, index) => {
    const label = labels[index] ?? '';
    const isShared = labels.indexOf(label) !== labels.lastIndexOf(label);
    return { ...arm, label: isShared ? `${label} ${armLetter(index)}` : label };
  });
}

/** It can be started only when `problemsOf` finds nothing. */
export function planOf(frozen: FrozenCall, draft: Draft): Plan {
  const { arm: recorded, context, tools, title, traceId, step, agentPath } = frozen;
  const model = draft.model ?? recorded.model;
  const others = draft.variants.map((variant): Arm => {
    const format = variant.format ?? recorded.format;
    return {
      ...recorded,
      model: withSampling(variant.model ?? model, draft),
      format,
      system: variant.system === undefined ? recorded.system : variant.system || undefined,
      // A template is written for one format.
      template: format === recorded.format ? recorded.template : undefined,
      edits: variant.edits,
    };
  });
  return {
    kind: 'trial',
    title,
    subject: { traceId, step, agentPath: agentPath ?? undefined },
    tools,
    cases: [{ ...context, label: `Model call ${frozen.call}`, expect: draft.expect ?? null }],
    arms: labelled({ ...recorded, model: withSampling(model, draft) }, others, tools),
    samples: draft.samples ?? DEFAULT_TRIAL_SAMPLES,
    concurrency: draft.concurrency ?? DEFAULT_CONCURRENCY,
    shuffle: draft.shuffle,
    seed: 1,
  };
}

export type Problems = Partial<
  Record<'expect' | 'consent' | 'models' | 'samples' | 'concurrency' | 'temperature', string>
>;

function countProblem(count: number | undefined, most: number): string | undefined {
  if (count === undefined || (Number.isInteger(count) && count >= 1 && count <= most)) return;
  return `Give a whole number from 1 to ${most.toLocaleString('en-US')}.`;
}

/** What stands in the way of starting, by field. Empty when nothing does. */
export function problemsOf(frozen: FrozenCall, draft: Draft): Problems {
  const temperature = draft.temperature ?? 0;
  const models = draft.variants.flatMap(({ model }, index) =>
    Object.values(model ? modelProblems(model) : {}).map(
      (problem) => `Arm ${armLetter(index + 1)}: ${problem}`,
    ),
  );
  const problems = {
    expect: draft.expect === undefined && 'Choose what the model should do.',
    consent: awaitsConsent(frozen, draft) && "Accept the model's address, or use an agent's model.",
    models: models[0],
    samples: countProblem(draft.samples, MAX_SAMPLES),
    concurrency: countProblem(draft.concurrency, MAX_CONCURRENCY),
    temperature: !(Number.isFinite(temperature) && temperature >= 0) && 'Give a number from 0 up.',
  };
  return Object.fromEntries(Object.entries(problems).filter(([, problem]) => problem));
}

export interface Fix {
  label: string;
  change: Partial<Draft>;
}

/** The change to the draft that removes a caveat's cause, where there is one. */
export function fixOf({ code }: Note, { arms }: Plan, { leftOut }: Draft): Fix | null {
  const isSent = (name: string, value: number) =>
    arms.some(({ model }) => model.params?.[name] === value);
  const leaveOut = (name: string) => ({
    label: `Leave out ${name}`,
    change: { leftOut: [...leftOut, name] },
  });
  if (code === 'forced-choice' || code === 'narrowed-choice') return leaveOut('tool_choice');
  if (code !== 'greedy') return null;
  if (arms.some(({ model }) => ownTemperature(model) === 0)) {
    const temperature = SAMPLING_TEMPERATURE;
    return { label: `Use temperature ${temperature}`, change: { temperature } };
  }
  return leaveOut(isSent('top_k', 1) ? 'top_k' : 'top_p');
}
