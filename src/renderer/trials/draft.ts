import {
  formatIdSchema,
  type Edits,
  type FormatId,
  type ModelSettings,
  type ToolEdit,
} from '../../shared/agent/agent.ts';
import { isEmptyEdit } from '../../shared/agent/apply-edit.ts';
import { MASK } from '../../shared/agent/masked.ts';
import { editOf } from '../../shared/agent/offer-tools.ts';
import { mergeEdits } from '../../shared/experiment/merge-edits.ts';
import { MAX_ARMS, type FrozenCall, type Plan } from '../../shared/experiment/plan.ts';
import { keyOf } from '../../shared/experiment/tool-keys.ts';
import type { ServerTool } from '../../shared/trace/tool.ts';
import { editDifferences, modelDifferences } from '../experiments/differences.ts';

/** For a model that would otherwise repeat one answer. */
export const SAMPLING_TEMPERATURE = 0.7;

/** An arm after the first. What it leaves out is the baseline's. */
export interface Variant {
  edits: Edits;
  model?: ModelSettings;
  format?: FormatId;
  system?: string;
}

/** A trial that is being set up. A number that is left out has its default. */
export interface Draft {
  /** A tool's key, or null for no call. Left out until the user chooses. */
  expect?: string | null;
  /** Replaces the recorded model. */
  model?: ModelSettings;
  /** The user has accepted the recorded model's address and key variable. */
  accepted: boolean;
  variants: Variant[];
  samples?: number;
  concurrency?: number;
  /** For every arm. */
  temperature?: number;
  shuffle: boolean;
  /** Parameters that no arm sends. */
  leftOut: string[];
}

export function ownTemperature({ params }: ModelSettings): number | undefined {
  return typeof params?.temperature === 'number' ? params.temperature : undefined;
}

/** The stand-in has temperature 0 unless it is given one. A real model keeps its own. */
function temperatureFor(model: ModelSettings): number | undefined {
  return model.api === 'builtin' ? ownTemperature(model) || SAMPLING_TEMPERATURE : undefined;
}

export function newDraft({ arm, tools }: FrozenCall, edits: Edits = {}): Draft {
  return {
    accepted: false,
    variants: [{ edits: mergeEdits(arm.edits, edits, tools) }],
    temperature: temperatureFor(arm.model),
    shuffle: false,
    leftOut: [],
  };
}

/** With no model, goes back to the recorded one, which then has to be accepted again. */
export function withBaselineModel({ arm }: FrozenCall, model?: ModelSettings): Partial<Draft> {
  return { model, accepted: false, temperature: temperatureFor(model ?? arm.model) };
}

export function withSampling(
  model: ModelSettings,
  { temperature, leftOut }: Pick<Draft, 'temperature' | 'leftOut'>,
): ModelSettings {
  const params = new Map(Object.entries(model.params ?? {}));
  for (const name of leftOut) params.delete(name);
  const chosen = temperature ?? ownTemperature(model) ?? temperatureFor(model);
  if (chosen !== undefined) params.set('temperature', chosen);
  return { ...model, params: params.size > 0 ? Object.fromEntries(params) : undefined };
}

/** The set-up that a stored trial had. */
export function draftOfPlan(frozen: FrozenCall, plan: Plan): Draft {
  const [baseline = frozen.arm, ...others] = plan.arms;
  const temperatures = new Set(plan.arms.map(({ model }) => ownTemperature(model)));
  const sampling = {
    temperature: temperatures.size === 1 ? [...temperatures][0] : undefined,
    leftOut: Object.keys(frozen.arm.model.params ?? {}).filter((name) =>
      plan.arms.every(({ model }) => !Object.hasOwn(model.params ?? {}, name)),
    ),
  };
  const isSame = (a: ModelSettings, b: ModelSettings) => modelDifferences(a, b).length === 0;
  const isRecorded = isSame(withSampling(frozen.arm.model, sampling), baseline.model);
  // A stored model that held a secret cannot be sent, and the frozen call has read it again.
  const keepsRecorded = isRecorded || JSON.stringify(baseline.model).includes(MASK);
  const variants = others.map(({ edits, model, format, system }) => ({
    edits,
    model: isSame(baseline.model, model) ? undefined : model,
    format: format === baseline.format ? undefined : format,
    system: system === baseline.system ? undefined : (system ?? ''),
  }));
  return {
    ...sampling,
    ...(!keepsRecorded && { model: baseline.model, leftOut: [] }),
    expect: plan.cases[0]?.expect,
    accepted: isRecorded,
    variants: variants.length > 0 ? variants : [{ edits: baseline.edits }],
    samples: plan.samples,
    concurrency: plan.concurrency,
    shuffle: plan.shuffle,
  };
}

/** Gives each tool an entry of its own, so that no edit under a shared name shows through. */
export function withToolEdit(
  edits: Edits,
  tools: readonly ServerTool[],
  edited: ServerTool,
  edit: ToolEdit,
): Edits {
  return Object.fromEntries(
    tools
      .map((tool) => [keyOf(tool, tools), tool === edited ? edit : editOf(tool, edits)] as const)
      .filter(([, each]) => !isEmptyEdit(each)),
  );
}

/** Adds an arm for each format that has none, in place of arms that change nothing. */
export function withEveryFormat({ arm, tools }: FrozenCall, variants: readonly Variant[]) {
  const kept = variants.filter(
    ({ edits, model, format = arm.format, system = arm.system }) =>
      model !== undefined ||
      format !== arm.format ||
      system !== arm.system ||
      editDifferences(arm.edits, edits, tools).length > 0,
  );
  const added = formatIdSchema.options
    .filter((format) => format !== arm.format && kept.every((each) => each.format !== format))
    .map((format): Variant => ({ edits: arm.edits, format }));
  return added.length > 0 && kept.length + added.length < MAX_ARMS ? [...kept, ...added] : null;
}

export function awaitsConsent({ needsConsent }: FrozenCall, { model, accepted }: Draft): boolean {
  return needsConsent && model === undefined && !accepted;
}
