import { offerTools } from '../../shared/agent/offer-tools.ts';
import type { Arm, Plan } from '../../shared/experiment/plan.ts';
import { FORMATS } from '../../shared/formats/registry.ts';
import type { ServerTool } from '../../shared/trace/tool.ts';

type Cases = Pick<Plan, 'tools' | 'cases'>;

/** The agent's tools and the cases' own. An edit names a tool, so each name comes once. */
export function allTools({ tools, cases }: Cases): ServerTool[] {
  const names = new Set(tools.map(({ definition }) => definition.name));
  const own = cases
    .flatMap((asked) => asked.tools ?? [])
    .filter(({ definition }) => names.size < names.add(definition.name).size);
  return [...tools, ...own];
}

/** Equal for two runs that ask the same things of the same model. */
export function fingerprintOf(
  plan: Cases,
  { model, format, system, template, edits }: Arm,
): string {
  const cases = plan.cases.map((asked) => [
    asked.label,
    asked.history.length,
    asked.expect,
    asked.arguments,
  ]);
  const sent = offerTools(allTools(plan), edits, FORMATS.react).map(({ sentAs }) => sentAs);
  return JSON.stringify([model.name, model.params, format, system, template, cases, sent]);
}
