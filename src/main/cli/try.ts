import { InputError } from '../../shared/errors.ts';
import { planCaveats, resultCaveats } from '../../shared/experiment/caveats.ts';
import { mergeEdits } from '../../shared/experiment/merge-edits.ts';
import type { Arm, FrozenCall, PlanInput } from '../../shared/experiment/plan.ts';
import { resultsOf } from '../../shared/experiment/results.ts';
import { findToolKey, NO_CALL } from '../../shared/experiment/tool-keys.ts';
import type { Note } from '../../shared/trace/decision.ts';
import { readAgentFile } from '../agent/agent-file.ts';
import { readEditsFile } from '../agent/edits-file.ts';
import { freezeCall, modelCallStep } from '../experiments/freeze-call.ts';
import { withLentTools } from '../experiments/freeze-captured.ts';
import { Sampler } from '../experiments/sampler.ts';
import { Variables } from '../secrets/variables.ts';
import { editsByKey, toolNames } from './edits-option.ts';
import { trialJson, trialText } from './text/trial-text.ts';
import { sampleInTerminal, tellNotes } from './sampling-progress.ts';
import { print, printJson } from './terminal.ts';
import { withStore } from './with-store.ts';

export interface TryOptions {
  call: number;
  edits: string;
  expect: string;
  samples: number;
  concurrency: number;
  agent?: string;
  temperature?: number;
  shuffle?: boolean;
  json?: boolean;
}

const INEXACT: Note = {
  code: 'inexact',
  severity: 'warning',
  message: 'The request without the edits is not quite the recorded one.',
};

async function baselineOf(frozen: FrozenCall, { agent, temperature }: TryOptions): Promise<Arm> {
  if (agent === undefined && frozen.needsModel) {
    throw new InputError(
      'This trace does not record where its model is. Name a model with --agent FILE.',
    );
  }
  if (agent === undefined && frozen.needsConsent) {
    throw new InputError(
      `This trace was imported, so its model at ${frozen.arm.model.baseUrl} is not contacted unasked. Name a model with --agent FILE.`,
    );
  }
  const chosen = agent === undefined ? undefined : (await readAgentFile(agent)).agent;
  const model = chosen?.model ?? frozen.arm.model;
  return {
    ...frozen.arm,
    model:
      temperature === undefined ? model : { ...model, params: { ...model.params, temperature } },
    timeoutSeconds: chosen ? chosen.timeouts?.modelSeconds : frozen.arm.timeoutSeconds,
  };
}

async function planTrial(frozen: FrozenCall, options: TryOptions): Promise<PlanInput> {
  const { traceId, step, title, context, tools, agentPath } = frozen;
  const before = await baselineOf(frozen, options);
  const added = editsByKey(
    tools,
    frozen.arm.edits,
    await readEditsFile(options.edits),
    options.edits,
  );
  const after = { ...before, label: 'After', edits: mergeEdits(before.edits, added, tools) };
  const expect =
    options.expect === NO_CALL
      ? null
      : findToolKey(options.expect, tools, [before.edits, after.edits]);
  if (expect === undefined) {
    throw new InputError(
      `--expect names "${options.expect}", but that call has ${toolNames(tools)}. Use '${NO_CALL}' to expect no call.`,
    );
  }
  return {
    kind: 'trial',
    title,
    subject: { traceId, step, agentPath: agentPath ?? undefined },
    tools,
    cases: [{ ...context, label: title, expect }],
    arms: [before, after],
    samples: options.samples,
    concurrency: options.concurrency,
    shuffle: options.shuffle,
  };
}

export function tryEdits(prefix: string, options: TryOptions): Promise<void> {
  return withStore(async (store) => {
    const { id } = await store.getByPrefix(prefix);
    const frozen = await freezeCall(store, id, await modelCallStep(store, id, options.call));
    const variables = new Variables();
    const equipped = await withLentTools(frozen, options.agent, variables);
    const sampler = new Sampler(await planTrial(equipped, options), variables);
    const inexact = frozen.isExact ? [] : [INEXACT];
    tellNotes(inexact);

    const { experiment, samples } = await sampleInTerminal(store, sampler);
    const plan = sampler.masker.value(sampler.plan);
    const results = resultsOf(plan, samples);
    const cause = experiment.problem ?? samples.findLast(({ choice }) => choice === null)?.label;
    const learned: Note[] = [
      ...resultCaveats(experiment, results),
      ...(cause ? [{ code: 'model-error', severity: 'error', message: cause } as const] : []),
    ];
    tellNotes(learned);

    const caveats = [...inexact, ...planCaveats(plan), ...learned];
    const trial = trialJson({ experiment, plan, results, caveats, typed: options.expect });
    if (options.json) printJson(trial);
    else print(trialText(trial));
    const isMeasured = results.arms.every(({ answered }) => answered > 0);
    if (experiment.status !== 'done' || !isMeasured) process.exitCode = 1;
  });
}
