import { parseText } from './parse-text.ts';
import { textFormat, thoughtLine } from './text-format.ts';

const TEMPLATE = `You can use these tools:

{tools}

To use a tool, reply with these three lines and then stop:

Thought: why this tool helps
Action: the tool's name, one of: {tool_names}
Action Input: the tool's arguments, as one JSON object

The result comes back in the next message, as "Observation: ...". Never write an Observation yourself. Use one tool at a time.

When you have what you need, or no tool helps, reply with these two lines:

Thought: why you can answer now
Final Answer: your answer to the user`;

const ADVICE =
  'To use a tool, write "Action:" and its name, then on a new line "Action Input:" and a JSON object. To answer the user, write "Final Answer:" and your answer.';

export const reactFormat = textFormat({
  id: 'react',
  label: 'ReAct',
  hint: 'Tools go in the prompt. The model writes Thought and Action lines.',
  traits: {
    definedBy: 'Your prompt: Thought, Action and Action Input lines.',
    parsedBy: 'Loopscope, which looks for the labels in free text.',
    failsBy: 'A missing label, an invented Observation, or an action and an answer at once.',
    injection: 'Highest. A result comes as user text, and can forge Thought and Observation lines.',
  },
  defaultTemplate: TEMPLATE,
  writeCall: (thought, name, input) =>
    `${thoughtLine(thought)}Action: ${name}\nAction Input: ${JSON.stringify(input)}`,
  writeAnswer: (thought, answer) => `${thoughtLine(thought)}Final Answer: ${answer}`,
  parse: (reply, tools) => parseText({ grammar: 'react', advice: ADVICE }, reply, tools),
});
