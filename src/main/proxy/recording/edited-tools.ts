import type { ModelCall } from '../../../shared/capture/capture-writer.ts';
import { readTextPrompt } from '../../../shared/capture/text-prompt.ts';
import { isSameJson } from '../../../shared/catalogue/canonical-json.ts';
import type { Call } from '../read-call.ts';

type Offer = Pick<ModelCall, 'tools' | 'format'>;

const offerOf = ({ tools, context }: Call): Offer =>
  (tools.length === 0 && readTextPrompt(context)) || { tools };

/** The tools of an edited call. Those that were changed also have the agent's own text. */
export function editedTools(edited: Call, unedited: Call): Offer {
  const own = new Map(offerOf(unedited).tools?.map((tool) => [tool.name, tool]));
  const { tools, format } = offerOf(edited);
  return {
    format,
    tools: tools?.map((tool) => {
      const { description, parameters } = own.get(tool.name) ?? tool;
      const isSame = description === tool.description && isSameJson(parameters, tool.parameters);
      return isSame ? tool : { ...tool, beforeProxy: { description, parameters } };
    }),
  };
}
