import type { FormatId } from '../../../shared/agent/agent.ts';
import type { ScriptedReply } from '../../models/testing/scripted-model.ts';

const structured = (action: string, input: unknown) =>
  JSON.stringify({ action, action_input: input });

/** How a well-behaved model calls a tool, and answers, in each format. */
export const WORDINGS: Record<
  FormatId,
  { call(name: string, args: object): ScriptedReply; answer(text: string): string }
> = {
  tools: {
    call: (name, args) => ({ calls: [{ name, arguments: { ...args } }] }),
    answer: (text) => text,
  },
  react: {
    call: (name, args) =>
      `Thought: I need a tool.\nAction: ${name}\nAction Input: ${JSON.stringify(args)}`,
    answer: (text) => `Thought: I know now.\nFinal Answer: ${text}`,
  },
  structured: { call: structured, answer: (text) => structured('Final Answer', text) },
};
