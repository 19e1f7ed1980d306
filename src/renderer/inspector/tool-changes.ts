import type { OfferedTool } from '../../shared/trace/tool.ts';

/** How the tool that the model saw differs from its server's. Nothing when that is unknown. */
export function changesOf({ name, description, parameters, origin }: OfferedTool) {
  const own = origin?.definition;
  return {
    name: own !== undefined && name !== own.name,
    description: own !== undefined && description !== (own.description ?? ''),
    parameters: own !== undefined && JSON.stringify(parameters) !== JSON.stringify(own.inputSchema),
  };
}
