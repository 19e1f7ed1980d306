export const TEMPLATE_PLACEHOLDERS = [
  { name: '{tools}', meaning: "Each tool's name, description and parameters." },
  { name: '{tool_names}', meaning: 'The names of the tools, with commas between them.' },
] as const;

type Placeholder = (typeof TEMPLATE_PLACEHOLDERS)[number]['name'];

/** In one pass, so that a placeholder inside a tool's description stays as it is. */
export function fillTemplate(template: string, values: Record<Placeholder, string>): string {
  const known = new Map(Object.entries(values));
  return template.replace(/\{\w+\}/g, (found) => known.get(found) ?? found);
}

/** Likely mistakes, each as a sentence. A template that has some can still be used. */
export function templateProblems(template: string): string[] {
  const problems = template.includes('{tools}')
    ? []
    : ['The template has no {tools}, so the model is not told what the tools do. Add {tools}.'];
  const foreign = new Set(template.match(/\{(?:input|agent_scratchpad|chat_history)\}/g));
  for (const name of foreign) {
    problems.push(
      `${name} is sent as it is written. Remove it: the conversation follows the template as messages.`,
    );
  }
  return problems;
}
