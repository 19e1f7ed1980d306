import { parseText } from './parse-text.ts';
import { textFormat, thoughtLine } from './text-format.ts';

const TEMPLATE = `You can use these tools:

{tools}

Every reply is one line of thought and one JSON object with the keys "action" and "action_input".

To use a tool, set "action" to one of: {tool_names}. Reply like this and then stop:

Thought: why this tool helps
Action:
\`\`\`json
{"action": "tool name", "action_input": {"parameter name": "value"}}
\`\`\`

The result comes back in the next message, as "Observation: ...". Never write an Observation yourself. Use one tool at a time.

When you have what you need, or no tool helps, reply like this:

Thought: why you can answer now
Action:
\`\`\`json
{"action": "Final Answer", "action_input": "your answer to the user"}
\`\`\``;

const ADVICE =
  'Reply with one JSON object. To use a tool: {"action": "tool name", "action_input": {"parameter name": "value"}}. To answer the user: {"action": "Final Answer", "action_input": "your answer"}.';

function writeCall(thought: string, action: string, input: unknown): string {
  const object = JSON.stringify({ action, action_input: input });
  return `${thoughtLine(thought)}Action:\n\`\`\`json\n${object}\n\`\`\``;
}

export const structuredFormat = textFormat({
  id: 'structured',
  label: 'Structured chat',
  hint: 'Tools go in the prompt. The model writes each action as JSON.',
  traits: {
    definedBy: 'Your prompt: one JSON object with action and action_input.',
    parsedBy: 'Loopscope, which finds the object and reads it as JSON.',
    failsBy: 'Broken quoting, a missing brace, or prose in place of the object.',
    injection: 'High. A result comes as user text, and can hold an action ready to be copied.',
  },
  defaultTemplate: TEMPLATE,
  writeCall,
  writeAnswer: (thought, answer) => writeCall(thought, 'Final Answer', answer),
  parse: (reply, tools) => parseText({ grammar: 'structured', advice: ADVICE }, reply, tools),
});
