import { closeSync, openSync, writeSync } from 'node:fs';
import { seededRandom } from '../../src/shared/experiment/random.ts';
import { seededProse } from '../words.ts';

const TOOL_COUNT = 10;
const TURNS = { least: 4, most: 16 };
/** A file that was read, or a page of search results. */
const RESULT_LENGTH = { least: 200, most: 8000 };
/** Texts are cut from this much prose, which is far quicker than writing a gigabyte of it. */
const POOL_LENGTH = 8_000_000;

const agentProse = seededProse(4);
export const SYSTEM_PROMPT = agentProse(1500);
export const TOOLS = Array.from({ length: TOOL_COUNT }, (_, index) => ({
  name: `tool_${index}`,
  description: agentProse(200),
  parameters: {
    type: 'object' as const,
    properties: {
      query: { type: 'string', description: agentProse(80) },
      limit: { type: 'integer', description: agentProse(80) },
    },
    required: ['query'],
  },
}));

function conversation(number: number, pool: string): object {
  const random = seededRandom(6, number);
  const prose = (length: number) => {
    const start = pool.indexOf(' ', random() * (pool.length - 2 * RESULT_LENGTH.most)) + 1;
    return pool.slice(start, start + length);
  };
  const between = ({ least, most }: typeof TURNS) => Math.round(least + random() * (most - least));
  const messages: object[] = [
    { role: 'system', content: SYSTEM_PROMPT },
    { role: 'user', content: prose(200) },
  ];
  for (let turn = between(TURNS); turn > 1; turn--) {
    const id = `call_${number}_${turn}`;
    const call = { name: `tool_${turn % TOOL_COUNT}`, arguments: `{"query":"${prose(40)}"}` };
    messages.push(
      {
        role: 'assistant',
        content: prose(200),
        tool_calls: [{ id, type: 'function', function: call }],
      },
      { role: 'tool', tool_call_id: id, content: prose(between(RESULT_LENGTH)) },
    );
  }
  messages.push({ role: 'assistant', content: prose(400) });
  const tools = TOOLS.map((tool) => ({ type: 'function', function: tool }));
  return { model: 'bench-model', messages, tools };
}

/**
 * Writes one conversation a line in OpenAI's chat form, and gives their count. No history is
 * repeated, so nearly every byte is new text to store and to index.
 */
export function writeConversations(path: string, bytes: number): number {
  const [file, pool] = [openSync(path, 'w'), seededProse(5)(POOL_LENGTH)];
  let count = 0;
  for (let written = 0; written < bytes; count++) {
    written += writeSync(file, `${JSON.stringify(conversation(count, pool))}\n`);
  }
  closeSync(file);
  return count;
}
