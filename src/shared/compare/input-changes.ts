import { AGENT_DEFAULTS, formatOf, modelLabel, type Agent, type Edits } from '../agent/agent.ts';
import { editOver, parameterDescriptions } from '../agent/apply-edit.ts';
import { editOf, qualifiedName } from '../agent/offer-tools.ts';
import { canonicalJson } from '../catalogue/canonical-json.ts';
import { isJsonObject, type JsonObject } from '../json.ts';
import type { EventOf } from '../trace/event.ts';
import type { OfferedTool } from '../trace/tool.ts';
import type { Difference } from './comparison.ts';
import type { Sent } from './read-run.ts';

export interface TextChange {
  kind: Difference['kind'];
  label: string;
  before: string;
  after: string;
}

export interface ToolChange {
  name: string;
  kind: 'changed' | 'added' | 'removed';
  texts: TextChange[];
}

type Run = Pick<EventOf<'run.started'>, 'agent' | 'template'>;
type Reader<Subject> = readonly [
  kind: TextChange['kind'],
  label: string,
  read: (subject: Subject) => string,
];

function textChanges<Subject>(
  readers: readonly Reader<Subject>[],
  before: Subject,
  after: Subject,
) {
  return readers
    .map(([kind, label, read]): TextChange => ({
      kind,
      label,
      before: read(before),
      after: read(after),
    }))
    .filter((change) => change.before !== change.after);
}

const jsonOf = (value: object = {}) =>
  Object.keys(value).length === 0 ? '' : JSON.stringify(value, null, 1).replace(/\n */g, ' ');

/** The order of a setting's keys means nothing. That of a schema's reaches the model. */
const settingOf = (value: object = {}) => jsonOf(JSON.parse(canonicalJson(value)));

const SETTINGS: Reader<Run>[] = [
  ['model', 'Model', ({ agent }) => modelLabel(agent.model)],
  ['parameters', 'Model parameters', ({ agent }) => settingOf(agent.model.params)],
  ['format', 'Format', ({ agent }) => formatOf(agent)],
  ['system', 'System prompt', ({ agent }) => agent.system ?? ''],
  ['setup', 'API', ({ agent }) => (agent.model.api === 'builtin' ? 'chat' : agent.model.api)],
  ['setup', 'Address', ({ agent }) => agent.model.baseUrl ?? ''],
  ['setup', 'Servers', ({ agent }) => settingOf(agent.mcpServers)],
  ['setup', 'Tool files', ({ agent }) => settingOf(agent.toolFiles ?? [])],
  ['setup', 'Fixed tools', ({ agent }) => settingOf(agent.fixedTools ?? [])],
  ['setup', 'Step limit', ({ agent }) => String(agent.maxSteps ?? AGENT_DEFAULTS.maxSteps)],
];

export function settingChanges(before: Run, after: Run): TextChange[] {
  // Another format has another template, which its name already says.
  const sameFormat = formatOf(before.agent) === formatOf(after.agent);
  const template: Reader<Run> = ['template', 'Prompt template', (run) => run.template ?? ''];
  return textChanges(sameFormat ? [...SETTINGS, template] : SETTINGS, before, after);
}

/** These label a run, and often differ in each without changing what the model does. */
const LABELS = new Set([
  'metadata',
  'user',
  'safety_identifier',
  'prompt_cache_key',
  'conversation',
]);
const withoutLabels = (params: JsonObject) =>
  Object.fromEntries(Object.entries(params).filter(([name]) => !LABELS.has(name)));

const SENT: [field: keyof Sent, Reader<Sent>][] = [
  ['model', ['model', 'Model', ({ model }) => model ?? '']],
  [
    'params',
    ['parameters', 'Model parameters', ({ params }) => settingOf(withoutLabels(params ?? {}))],
  ],
  ['format', ['format', 'Format', ({ format }) => format]],
  ['system', ['system', 'System prompt', ({ system }) => system ?? '']],
];

/** A captured run has no agent, so its settings are read from its calls. */
export function sentChanges(before: Sent, after: Sent): TextChange[] {
  const known = SENT.filter(([field]) => before[field] !== null && after[field] !== null);
  return textChanges(
    known.map(([, reader]) => reader),
    before,
    after,
  );
}

function withoutParameterDescriptions(schema: JsonObject): JsonObject {
  if (!isJsonObject(schema.properties)) return schema;
  const properties = Object.entries(schema.properties).map(([name, property]) => [
    name,
    isJsonObject(property) ? { ...property, description: undefined } : property,
  ]);
  return { ...schema, properties: Object.fromEntries(properties) };
}

function changesOfTool(before: OfferedTool, after: OfferedTool): TextChange[] {
  const parameters = [before, after].flatMap((tool) => [
    ...parameterDescriptions(tool.parameters).keys(),
  ]);
  const readers: Reader<OfferedTool>[] = [
    ['tool-name', 'Name', ({ name }) => name],
    ['description', 'Description', ({ description }) => description],
    ...[...new Set(parameters)].map((name): Reader<OfferedTool> => [
      'description',
      `Parameter ${name}`,
      (tool) => parameterDescriptions(tool.parameters).get(name) ?? '',
    ]),
    ['schema', 'Schema', (tool) => jsonOf(withoutParameterDescriptions(tool.parameters))],
  ];
  return textChanges(readers, before, after);
}

/** A tool is known by its server's name for it, so a renamed one is changed, not replaced. */
function matchTools(before: readonly OfferedTool[], after: readonly OfferedTool[]) {
  const unmatched = new Set(after);
  function take(fits: (tool: OfferedTool) => boolean | null) {
    const found = [...unmatched].find(fits);
    if (found) unmatched.delete(found);
    return found;
  }
  const byOrigin = before.map(({ origin }) =>
    take((tool) => origin && tool.origin && qualifiedName(origin) === qualifiedName(tool.origin)),
  );
  const pairs = before.map((old, index) => ({
    old,
    now: byOrigin[index] ?? take(({ name }) => name === old.name),
  }));
  return { pairs, added: [...unmatched] };
}

export function toolChanges(
  before: readonly OfferedTool[],
  after: readonly OfferedTool[],
): ToolChange[] {
  const { pairs, added } = matchTools(before, after);
  return [
    ...pairs.flatMap(({ old, now }): ToolChange[] => {
      if (!now) return [{ name: old.name, kind: 'removed', texts: [] }];
      const texts = changesOfTool(old, now);
      return texts.length > 0 ? [{ name: now.name, kind: 'changed', texts }] : [];
    }),
    ...added.map(({ name }): ToolChange => ({ name, kind: 'added', texts: [] })),
  ];
}

/** A model favours some places in the list, so the order of the shared tools is an input too. */
export function orderChanges(
  before: readonly OfferedTool[],
  after: readonly OfferedTool[],
): TextChange[] {
  const [oldNames, newNames] = [before, after].map(
    (tools) => new Set(tools.map(({ name }) => name)),
  );
  const shared = (tools: readonly OfferedTool[]) =>
    tools
      .map(({ name }) => name)
      .filter((name) => oldNames?.has(name) && newNames?.has(name))
      .join(', ');
  return textChanges([['tool-list', 'Order of the tools', shared]], before, after);
}

/** The edits that, laid over those of `before`, make its tools read as they do for `after`. */
export function editsBetween(tools: readonly OfferedTool[], before: Agent, after: Agent): Edits {
  return Object.fromEntries(
    tools.flatMap(({ origin }) => {
      if (!origin) return [];
      const under = editOf(origin, before.edits ?? {});
      const wanted = editOf(origin, after.edits ?? {});
      if (JSON.stringify(under) === JSON.stringify(wanted)) return [];
      return [[origin.editKey, editOver(origin.definition, under, wanted)]];
    }),
  );
}
