export const REACT_TEMPLATE = `You can use these tools:

{tools}

To use a tool, reply with these three lines and then stop:

Thought: why this tool helps
Action: the tool's name, one of: {tool_names}
Action Input: the tool's arguments, as one JSON object

The result comes back in the next message, as "Observation: ...". Never write an Observation yourself. Use one tool at a time.

When you have what you need, or no tool helps, reply with these two lines:

Thought: why you can answer now
Final Answer: your answer to the user`;

export const REACT_ADVICE =
  'To use a tool, write "Action:" and its name, then on a new line "Action Input:" and a JSON object. To answer the user, write "Final Answer:" and your answer.';

export const STRUCTURED_TEMPLATE = `You can use these tools:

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

export const STRUCTURED_ADVICE =
  'Reply with one JSON object. To use a tool: {"action": "tool name", "action_input": {"parameter name": "value"}}. To answer the user: {"action": "Final Answer", "action_input": "your answer"}.';
