import type { Plan } from '../../experiment/plan.ts';
import { serverToolsOf } from '../../suite/from-chat.ts';
import { caseOf, suitePlan } from '../../suite/suite-plan.ts';
import type { SuiteCase } from '../../suite/suite.ts';

export const chatTool = (name: string, description: string) => ({
  type: 'function' as const,
  function: { name, description },
});

export const CHAT_TOOLS = [
  chatTool('get_weather', 'Get weather'),
  chatTool('search_web', 'Searches the web.'),
];

export function planOf(
  cases: readonly SuiteCase[],
  { model = { api: 'builtin' }, edits = {} }: Partial<Plan['arms'][number]> = {},
): Plan {
  const tools = serverToolsOf(CHAT_TOOLS);
  return suitePlan({
    path: 'suite.json',
    name: 'suite',
    agentPath: 'agent.json',
    samples: 1,
    tools,
    cases: cases.map((each) => caseOf(each, tools, edits)),
    arm: { label: 'Baseline', model, format: 'tools', edits },
  });
}
