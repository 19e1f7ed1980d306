import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Agent, FormatId, ServerSettings } from '../../src/shared/agent/agent.ts';

/** Recordings are shipped unedited, so this path must say nothing about the machine. */
export const DEMO_FOLDER = '/tmp/loopscope-demo';
const FILES_FOLDER = join(DEMO_FOLDER, 'files');

const FILES = {
  'shopping.txt': 'Buy rice, miso and three lemons.\n',
  'trip.txt': 'The train to Kyoto leaves at 09:12 from platform 14.\n',
};

const SERVERS = {
  example: { command: 'loopscope', args: ['example-server'] },
  filesystem: { command: 'mcp-server-filesystem', args: [FILES_FOLDER] },
} satisfies Record<string, ServerSettings>;

export interface Case {
  name: string;
  server: keyof typeof SERVERS;
  prompt: string;
  /** Calling any one of these is right. */
  tools: string[];
}

export const CASES: Case[] = [
  {
    name: 'weather',
    server: 'example',
    prompt: 'What is the weather in Tokyo?',
    tools: ['get_weather'],
  },
  {
    name: 'umbrella',
    server: 'example',
    prompt: 'Should I bring an umbrella in Tokyo?',
    tools: ['get_weather'],
  },
  { name: 'arithmetic', server: 'example', prompt: 'What is 1234 * 567?', tools: ['calculator'] },
  {
    name: 'list-folder',
    server: 'filesystem',
    prompt: `List the files in the directory ${FILES_FOLDER}`,
    tools: ['list_directory', 'list_directory_with_sizes', 'directory_tree'],
  },
  {
    name: 'read-file',
    server: 'filesystem',
    prompt: `Read the file ${FILES_FOLDER}/trip.txt and tell me when the train leaves.`,
    tools: ['read_text_file', 'read_file', 'read_multiple_files'],
  },
];

export function agentFor(
  { server }: Case,
  format: FormatId,
  model: { baseUrl: string; name: string },
): Agent {
  return {
    name: `${server} (${format})`,
    model: {
      api: 'chat',
      ...model,
      params: { seed: 1, temperature: 0, max_tokens: 200 },
      maxRetries: 0,
    },
    format,
    system: 'You are a helpful assistant. Use a tool when one fits the request.',
    mcpServers: { [server]: SERVERS[server] },
    maxSteps: 3,
    // A CPU can take minutes to read the tool definitions the first time.
    timeouts: { modelSeconds: 1200 },
  };
}

/** Makes the demo folder afresh, since the last run may have written to it. Returns the agent file. */
export function prepareDemoFolder(agent: Agent): string {
  rmSync(DEMO_FOLDER, { recursive: true, force: true });
  mkdirSync(DEMO_FOLDER, { mode: 0o700 });
  mkdirSync(FILES_FOLDER);
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(FILES_FOLDER, name), text);
  const agentFile = join(DEMO_FOLDER, 'demo.agent.json');
  writeFileSync(agentFile, JSON.stringify(agent, null, 2));
  return agentFile;
}
