import type { ToolSignature } from '../../trace/tool.ts';

/** One entry of a request's `tools`. The inspector and the request both come from here. */
export function functionTool({ name, description, parameters }: ToolSignature) {
  // OpenAI refuses an object schema that has no `properties`.
  const lacksProperties = parameters.type === 'object' && parameters.properties === undefined;
  return {
    type: 'function' as const,
    function: {
      name,
      description,
      parameters: lacksProperties ? { ...parameters, properties: {} } : parameters,
    },
  };
}
