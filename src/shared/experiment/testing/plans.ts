import { textMessage } from '../../trace/message.ts';
import type { ServerTool } from '../../trace/tool.ts';
import { planSchema, type Plan, type PlanInput } from '../plan.ts';

type ArmInput = PlanInput['arms'][number];

export const toolNamed = (name: string, server = 'demo'): ServerTool => ({
  server,
  definition: {
    name,
    description: `Does ${name}.`,
    inputSchema: { type: 'object', properties: { city: { type: 'string' } } },
  },
});

export const caseFor = (expect: string | null, prompt = 'Rain?'): PlanInput['cases'][number] => ({
  label: prompt,
  history: [{ kind: 'user', message: textMessage('user', prompt) }],
  writtenBy: { format: 'tools', model: null },
  expect,
});

export const armWith = (changes: Partial<ArmInput> = {}): ArmInput => ({
  label: 'Before',
  model: { api: 'chat', baseUrl: 'http://model.invalid/v1', name: 'some-model' },
  format: 'tools',
  ...changes,
});

export function planWith(changes: Partial<PlanInput> = {}): Plan {
  return planSchema.parse({
    kind: 'trial',
    title: 'Rain?',
    subject: {},
    tools: ['weather', 'search', 'add'].map((name) => toolNamed(name)),
    cases: [caseFor('weather')],
    arms: [armWith(), armWith({ label: 'After', edits: { weather: { description: 'Rain.' } } })],
    samples: 20,
    ...changes,
  });
}
