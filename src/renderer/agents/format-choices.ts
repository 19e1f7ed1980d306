import { formatIdSchema, type FormatId } from '../../shared/agent/agent.ts';

/** Short enough for a row of the trace list. */
export const FORMAT_NAMES: Record<FormatId, string> = {
  tools: 'Native tools',
  react: 'ReAct',
  structured: 'Structured chat',
};

const FORMAT_HINTS: Record<FormatId, string> = {
  tools: "Tools go in the API's own field, and calls come back as data.",
  react: 'Tools go in the prompt. The model writes Thought and Action lines.',
  structured: 'Tools go in the prompt. The model writes each action as JSON.',
};

export const FORMAT_CHOICES = formatIdSchema.options.map((value) => ({
  value,
  label: FORMAT_NAMES[value],
  hint: FORMAT_HINTS[value],
}));
