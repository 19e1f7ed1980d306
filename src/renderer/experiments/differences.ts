import { modelLabel, type Edits, type ModelSettings } from '../../shared/agent/agent.ts';
import { applyEdit, parameterDescriptions } from '../../shared/agent/apply-edit.ts';
import { editOf } from '../../shared/agent/offer-tools.ts';
import { API_LABELS } from '../../shared/agent/presets.ts';
import type { Arm } from '../../shared/experiment/plan.ts';
import { keyOf } from '../../shared/experiment/tool-keys.ts';
import type { ServerTool } from '../../shared/trace/tool.ts';
import { FORMAT_NAMES } from '../agents/format-choices.ts';

export type Aspect = 'tools' | 'system' | 'model' | 'format';

export interface Difference {
  aspect: Aspect;
  /** The key of the tool that it belongs to. */
  tool?: string;
  field: string;
  before: string;
  after: string;
  /** Compared word by word, not as a whole. */
  isProse?: boolean;
}

const differs = ({ before, after }: Difference) => before !== after;

function ofTool(tool: ServerTool, key: string, before: Edits, after: Edits): Difference[] {
  const read = (edits: Edits) => {
    const edit = editOf(tool, edits);
    const { name, description = '', inputSchema } = applyEdit(tool.definition, edit);
    const offered = edit.hidden ? 'hidden' : 'offered';
    return { name, description, offered, parameters: parameterDescriptions(inputSchema) };
  };
  const from = read(before);
  const to = read(after);
  const parameters = [...to.parameters].map(([name, text]) => ({
    field: `parameter ${name}`,
    before: from.parameters.get(name) ?? '',
    after: text,
    isProse: true,
  }));
  return [
    { field: 'visibility', before: from.offered, after: to.offered },
    { field: 'name', before: from.name, after: to.name },
    { field: 'description', before: from.description, after: to.description, isProse: true },
    ...parameters,
  ].map((difference) => ({ aspect: 'tools', tool: key, ...difference }));
}

export function editDifferences(
  before: Edits,
  after: Edits,
  tools: readonly ServerTool[],
): Difference[] {
  return tools.flatMap((tool) => ofTool(tool, keyOf(tool, tools), before, after)).filter(differs);
}

function modelFacts(model: ModelSettings): Map<string, string> {
  const hasServer = model.api !== 'builtin';
  return new Map([
    ['Model', modelLabel(model)],
    ['API', API_LABELS[model.api === 'builtin' ? 'chat' : model.api]],
    ['Address', (hasServer && model.baseUrl) || 'none'],
    ['Key variable', (hasServer && model.apiKeyEnv) || 'none'],
    ...Object.entries(model.params ?? {}).map(
      ([name, value]) => [`Parameter ${name}`, JSON.stringify(value)] as const,
    ),
  ]);
}

export function modelDifferences(before: ModelSettings, after: ModelSettings): Difference[] {
  const from = modelFacts(before);
  const to = modelFacts(after);
  return [...new Set([...from.keys(), ...to.keys()])]
    .map((field) => ({
      aspect: 'model' as const,
      field,
      before: from.get(field) ?? 'not set',
      after: to.get(field) ?? 'not set',
    }))
    .filter(differs);
}

/** All that `after` asks differently. */
export function armDifferences(before: Arm, after: Arm, tools: readonly ServerTool[]) {
  const settings: Difference[] = [
    {
      aspect: 'system',
      field: 'System prompt',
      before: before.system ?? '',
      after: after.system ?? '',
      isProse: true,
    },
    {
      aspect: 'format',
      field: 'Format',
      before: FORMAT_NAMES[before.format],
      after: FORMAT_NAMES[after.format],
    },
  ];
  return [
    ...editDifferences(before.edits, after.edits, tools),
    ...settings.filter(differs),
    ...modelDifferences(before.model, after.model),
  ];
}
