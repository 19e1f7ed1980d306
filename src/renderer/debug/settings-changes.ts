import { AGENT_DEFAULTS, modelLabel, type Agent } from '../../shared/agent/agent.ts';
import { FORMAT_NAMES } from '../agents/format-choices.ts';

export interface SettingChange {
  name: string;
  before: string;
  after: string;
}

function settingsOf({ model, format, system, template, edits = {} }: Agent): Map<string, string> {
  const toolSettings = Object.entries(edits).flatMap(([tool, edit]) =>
    [
      [`Description of ${tool}`, edit.description],
      [`Name of ${tool}`, edit.name],
      [tool, edit.hidden ? 'hidden' : undefined],
      ...Object.entries(edit.parameters ?? {}).map(([name, text]) => [`${tool}.${name}`, text]),
    ].flatMap(([name, value]) => (name && value !== undefined ? [[name, value] as const] : [])),
  );
  return new Map([
    ['Model', modelLabel(model)],
    ['Address', model.baseUrl ?? ''],
    ['Parameters', model.params ? JSON.stringify(model.params) : ''],
    ['Format', FORMAT_NAMES[format ?? AGENT_DEFAULTS.format]],
    ['System prompt', system ?? ''],
    ['Template', template ?? ''],
    ...toolSettings,
  ]);
}

/** `served` gives a tool's setting where no edit does, by the same names. */
export function settingChanges(
  before: Agent,
  after: Agent,
  served: Agent['edits'] = {},
): SettingChange[] {
  const [was, is] = [settingsOf(before), settingsOf(after)];
  const own = settingsOf({ model: { api: 'builtin' }, edits: served });
  return [...new Set([...was.keys(), ...is.keys()])]
    .map((name) => ({
      name,
      before: was.get(name) ?? own.get(name) ?? '',
      after: is.get(name) ?? own.get(name) ?? '',
    }))
    .filter((change) => change.before !== change.after);
}
