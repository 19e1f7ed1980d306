import { Client } from '@modelcontextprotocol/client';
import type { FormatId } from '../../../shared/agent/agent.ts';
import type { HistoryEntry } from '../../../shared/formats/format.ts';
import { FORMATS } from '../../../shared/formats/registry.ts';
import type { JsonObject } from '../../../shared/json.ts';
import type { Note } from '../../../shared/trace/decision.ts';
import { contentPartSchema, textMessage } from '../../../shared/trace/message.ts';
import type { ToolResult, ToolSignature } from '../../../shared/trace/tool.ts';
import { complete } from './complete.ts';

const MAX_STEPS = 30;

export interface Tools {
  list(): Promise<ToolSignature[]>;
  call(name: string, values: JsonObject): Promise<ToolResult>;
}

export function fixedTools(tools: ToolSignature[], result = 'done'): Tools {
  return {
    list: async () => tools,
    call: async () => ({ content: [{ type: 'text', text: result }], isError: false }),
  };
}

export async function serverTools(
  transport: Parameters<Client['connect']>[0],
  descriptions: Record<string, string> = {},
): Promise<Tools & AsyncDisposable> {
  const client = new Client({ name: 'test', version: '1.0.0' });
  await client.connect(transport);
  return {
    async list() {
      const { tools } = await client.listTools(undefined, { cacheMode: 'refresh' });
      return tools.map(({ name, description = '', inputSchema }) => ({
        name,
        description: descriptions[name] ?? description,
        parameters: inputSchema,
      }));
    },
    async call(name, values) {
      const { content, isError = false } = await client.callTool({ name, arguments: values });
      return { content: content.map((part) => contentPartSchema.parse(part)), isError };
    },
    [Symbol.asyncDispose]: () => client.close(),
  };
}

interface Options {
  format?: FormatId;
  template?: string;
  params?: JsonObject;
  /** Grows, so that a second call continues the conversation. */
  history?: HistoryEntry[];
}

/** Runs the builtin model until it answers. `steps` has the calls of each reply. */
export async function converse(request: string, tools: Tools, options: Options = {}) {
  const { format = 'tools', template, params, history = [] } = options;
  const steps: [string, JsonObject | null][][] = [];
  const notes: Note[] = [];
  history.push({ kind: 'user', message: textMessage('user', request) });
  while (steps.length < MAX_STEPS) {
    const offered = await tools.list();
    const rendered = FORMATS[format].render({
      system: undefined,
      template,
      tools: offered,
      history,
    });
    const reply = await complete(
      { api: 'builtin', stream: false, params },
      { format, request: rendered },
    ).reply;
    const decision = FORMATS[format].parse(reply, offered);
    const calls = decision.kind === 'calls' ? decision.calls : [];
    const results = await Promise.all(
      calls.map((call) => tools.call(call.name, call.arguments ?? {})),
    );
    history.push({ kind: 'reply', message: reply.message, decision, results });
    notes.push(...decision.notes);
    if (decision.kind === 'error') throw new Error(decision.feedback);
    if (decision.kind === 'final')
      return { steps, calls: steps.flat(), answer: decision.text, notes };
    steps.push(calls.map((call) => [call.name, call.arguments]));
  }
  throw new Error('The model did not stop.');
}
