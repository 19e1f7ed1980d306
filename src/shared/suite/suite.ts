import { z } from 'zod';
import { messageOf } from '../errors.ts';
import { MAX_REQUESTS, MAX_SAMPLES } from '../experiment/plan.ts';
import { jsonObjectSchema } from '../json.ts';
import { textOf } from '../trace/message.ts';
import { contentOf } from '../wire/content.ts';
import { chatMessageSchema, chatToolSchema } from './chat-form.ts';
import { readChatHistory } from './from-chat.ts';

export const SUITE_DEFAULTS = { samples: 1, minPassRate: 1 } as const;
export const MAX_SUITE_MEGABYTES = 50;
export const MAX_CASES = MAX_REQUESTS;

export const suiteCaseSchema = z
  .strictObject({
    id: z.union([z.string(), z.number()]).optional(),
    name: z.string().optional(),
    prompt: z.string().regex(/\S/, 'is empty').optional(),
    messages: z.array(chatMessageSchema).min(1, 'is empty').optional(),
    expect: z
      .string({ error: "give a tool's name, or null for no call" })
      .min(1, "give a tool's name, or null for no call")
      .nullable(),
    arguments: jsonObjectSchema.optional(),
    tools: z.array(chatToolSchema).optional(),
  })
  .superRefine(({ prompt, messages, expect, arguments: wanted, tools = [] }, context) => {
    const refuse = (message: string, ...path: string[]) =>
      context.addIssue({ code: 'custom', path, message });
    if ((prompt === undefined) === (messages === undefined)) {
      refuse('give either a prompt or messages');
    }
    if (expect === null && Object.keys(wanted ?? {}).length > 0) {
      refuse('a case that expects no call cannot have them', 'arguments');
    }
    const names = tools.map((tool) => tool.function.name);
    const repeated = names.find((name, index) => names.indexOf(name) < index);
    if (repeated !== undefined) refuse(`two are named ${repeated}`, 'tools');
    try {
      readChatHistory(messages ?? []);
    } catch (error) {
      refuse(messageOf(error), 'messages');
    }
  });

export const suiteSettingsSchema = z.strictObject({
  name: z.string().optional(),
  /** Relative to the suite's folder. */
  agent: z.string().min(1),
  samples: z.number().int().min(1).max(MAX_SAMPLES).optional(),
  minPassRate: z.number().min(0).max(1, 'give a fraction from 0 to 1, such as 0.9').optional(),
});

export const suiteSchema = suiteSettingsSchema.extend({
  $schema: z.string().optional(),
  cases: z.array(suiteCaseSchema).max(MAX_CASES),
});

export type SuiteCase = z.infer<typeof suiteCaseSchema>;
export type SuiteSettings = z.infer<typeof suiteSettingsSchema>;
export type Suite = z.infer<typeof suiteSchema>;

/** What the user asked last. */
export function promptOf({ prompt, messages = [] }: SuiteCase): string {
  const asked = messages.findLast(({ role }) => role === 'user') ?? messages.at(-1);
  return prompt ?? textOf(contentOf(asked?.content));
}

export function needsAgentTools({ cases }: Suite): boolean {
  return cases.some(({ tools }) => tools === undefined);
}
