import {
  BUILTIN_MODEL_LABEL,
  modelSettingsSchema,
  type ModelSettings,
} from '../../shared/agent/agent.ts';
import { MODEL_PRESETS, RESOURCE_PLACEHOLDER } from '../../shared/agent/presets.ts';
import { VARIABLE_NAME } from '../../shared/api/key-calls.ts';

const BUILTIN = {
  id: 'builtin',
  label: BUILTIN_MODEL_LABEL,
  hint: 'A seeded stand-in that picks tools by matching words. It needs no key and no network.',
};

const OTHER = {
  id: 'other',
  label: 'Another server',
  hint: 'Any server that speaks Chat Completions, Responses or Anthropic Messages.',
};

export const PROVIDERS = [...MODEL_PRESETS, OTHER, BUILTIN];

const bare = (address: string) => address.replace(/(?:\/v1)?\/*$/, '');
const presetAt = (address = '') =>
  MODEL_PRESETS.find(
    ({ baseUrl, addresses }) => addresses?.test(address) || bare(baseUrl) === bare(address),
  );

export function providerOf(model: ModelSettings) {
  return model.api === 'builtin' ? BUILTIN : (presetAt(model.baseUrl) ?? OTHER);
}

/** One provider's key and model never follow the user to another. */
export function withProvider(model: ModelSettings, id: string): ModelSettings {
  if (id === BUILTIN.id) {
    // The field is about to be hidden, so a key that was typed into it would be saved unseen.
    const apiKeyEnv = modelProblems(model).apiKeyEnv ? undefined : model.apiKeyEnv;
    return { ...model, api: 'builtin', apiKeyEnv };
  }
  const preset = MODEL_PRESETS.find((each) => each.id === id);
  const { api = 'chat', baseUrl, apiKeyEnv, apiKeyHeader } = preset ?? {};
  if (providerOf({ ...model, api }).id === id) return { ...model, api };
  return { ...model, api, baseUrl, apiKeyEnv, apiKeyHeader, name: undefined };
}

/** Some keys are valid names too, but no name is so long a run of mixed letters and digits. */
export function isVariableName(text: string): boolean {
  const runs = text.match(/[A-Za-z\d]{24,}/g) ?? [];
  return VARIABLE_NAME.test(text) && !runs.some((run) => /[a-z]/.test(run) && /\d/.test(run));
}

/** A name for a pasted key that has none. Each server gets its own. */
export function keyNameFor(baseUrl = ''): string {
  const host = /\/\/(?:[^/]*@)?([^/?#]+)/.exec(baseUrl)?.[1] ?? 'model';
  return `API_KEY_${host.toUpperCase().replace(/\W+/g, '_')}`;
}

const FIELD_PROBLEMS = {
  baseUrl: 'Give an http or https address, such as http://127.0.0.1:8080/v1.',
  name: 'Name the model.',
  maxRetries: 'Give a whole number from 0 to 10.',
};

export type ModelProblems = Partial<Record<keyof typeof FIELD_PROBLEMS | 'apiKeyEnv', string>>;

/** What stands in the way of using these settings, by field. Empty when nothing does. */
export function modelProblems(model: ModelSettings): ModelProblems {
  // One field's wrong type would keep the schema from looking at the others.
  const refused = [model, { ...model, maxRetries: undefined }].flatMap(
    (each) => modelSettingsSchema.safeParse(each).error?.issues.map(({ path }) => path[0]) ?? [],
  );
  const problems: ModelProblems = Object.fromEntries(
    Object.entries(FIELD_PROBLEMS).filter(([field]) => refused.includes(field)),
  );
  if (model.api !== 'builtin' && model.baseUrl?.includes(RESOURCE_PLACEHOLDER)) {
    problems.baseUrl = `Replace ${RESOURCE_PLACEHOLDER} with the name of your resource.`;
  }
  if (model.apiKeyEnv && !isVariableName(model.apiKeyEnv)) {
    problems.apiKeyEnv = "Give a variable's name here, such as OPENAI_API_KEY, not the key itself.";
  }
  return problems;
}
