import { UNKNOWN_SERVER } from '../../shared/catalogue/entries.ts';
import type { OfferedTool, ServerTool } from '../../shared/trace/tool.ts';
import { errorResult } from '../tools/tool-result.ts';
import type { Toolbox } from './ports.ts';

/**
 * Offers the tools that a captured call saw. The agent's tool of the same name runs each; one
 * that it lacks runs nothing. Where the trace has no definitions, the agent's are offered.
 */
export function withAdoptedTools(own: Toolbox, adopted: () => readonly OfferedTool[]): Toolbox {
  return {
    async list(signal) {
      const listed = await own.list(signal);
      if (adopted().length === 0) return listed;
      return adopted().map(({ name, description, parameters: inputSchema }): ServerTool => {
        const real = listed.find(({ definition }) => definition.name === name);
        const seen = { name, description, inputSchema };
        return real
          ? { server: real.server, definition: { ...real.definition, ...seen } }
          : { server: UNKNOWN_SERVER, definition: seen };
      });
    },
    call: async (tool, args, context) =>
      tool.server === UNKNOWN_SERVER
        ? errorResult(
            `${tool.definition.name} did not run: the trace has no result for these arguments, and the fork's agent has no such tool.`,
          )
        : own.call(tool, args, context),
    close: () => own.close(),
  };
}
