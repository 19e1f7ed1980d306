import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { agentSchema } from '../../shared/agent/agent.ts';
import { installPath } from '../install-paths.ts';
import { Variables } from '../secrets/variables.ts';
import { isOwnerOnly } from '../testing/platform.ts';
import { scratchFile, scratchFolder, scratchStore } from '../testing/scratch.ts';
import { readAgentFile } from './agent-file.ts';
import { AgentLibrary } from './agent-library.ts';
import { planRun } from './run-plan.ts';

const TEXT =
  '// Mine\n{\n\t"system": "Très bien", /* why */\n\n\t"model": { "api": "builtin" },\n}\n';
const utf16 = (text: string) => Buffer.from(text, 'utf16le');

test.each([
  ['UTF-8', TEXT],
  ['a BOM and CRLF', `\uFEFF${TEXT.replaceAll('\n', '\r\n')}`],
  ['UTF-16', utf16(`\uFEFF${TEXT}`)],
  ['UTF-16 with no BOM', utf16(TEXT)],
  ['big-endian UTF-16', utf16(`\uFEFF${TEXT}`).swap16()],
])('reads an agent file saved as %s', async (_form, content) => {
  const { agent, name } = await readAgentFile(scratchFile('my agent.txt', content));
  expect(agent).toEqual({ system: 'Très bien', model: { api: 'builtin' } });
  expect(name).toBe('my agent');
});

test.each([
  ['', 'is empty'],
  ['{\n  "model": {}\n  "system": ""\n}', 'comma expected at line 3, column 3'],
  ['{"model": {"api": "builtin"},\n"model": {}}', 'gives "model" twice (line 2, column 1)'],
  ['{}', 'model: is missing'],
  ['{"model": {"api": "builtin"}, "maxstep": 3}', '"maxstep"'],
  [
    '{"model": {"name": "m", "baseUrl": "localhost:1"}}',
    'model.baseUrl: give an http or https address',
  ],
  [
    '{"model": {"api": "builtin"}, "mcpServers": {"a": {}}}',
    'mcpServers.a: give either a command or a url',
  ],
  [Buffer.from(TEXT, 'latin1'), 'not UTF-8 or UTF-16 text (line 3)'],
  ['['.repeat(200_000), 'nested too deeply'],
  [' '.repeat(11 * 1024 * 1024), 'larger than the limit of 10 MB'],
])('names what is wrong with bad file %#', async (content, cause) => {
  await expect(readAgentFile(scratchFile('agent.json', content))).rejects.toThrow(cause);
});

test('the published JSON Schema is current', async () => {
  const schema = JSON.parse(readFileSync(installPath('resources', 'agent.schema.json'), 'utf8'));
  expect(schema, 'Run "node scripts/write-agent-schema.ts".').toEqual(
    z.toJSONSchema(agentSchema, { io: 'input' }),
  );
});

describe('a plan', () => {
  const plan = (agent: object, format?: 'react' | 'structured') =>
    planRun(
      {
        agentPath: scratchFile(
          'agent.json',
          JSON.stringify({ model: { api: 'builtin' }, ...agent }),
        ),
        format,
        approve: 'safe',
      },
      new Variables(),
    );

  test('uses a template only in the format that it was written for', async () => {
    const agent = { format: 'react', template: '{tools}' };
    expect((await plan(agent)).agent.template).toBe('{tools}');
    expect((await plan(agent, 'structured')).agent.template).toBeUndefined();
  });

  test('names a variable that is not set, and takes a default', async () => {
    const withEnv = (value: string) =>
      plan({ mcpServers: { a: { command: 'x', env: { A: value } } } });
    await expect(withEnv('${LOOPSCOPE_UNSET}')).rejects.toThrow('LOOPSCOPE_UNSET is not set');
    expect((await withEnv('${LOOPSCOPE_UNSET:-7}')).agent.mcpServers?.a?.env).toEqual({ A: '7' });
  });

  test('does not repeat a key that was given in place of its variable', async () => {
    const model = { name: 'm', baseUrl: 'http://127.0.0.1:1', apiKeyEnv: 'sk-very-secret' };
    await expect(plan({ model })).rejects.toThrow(/^apiKeyEnv must be the name(?!.*very-secret)/);
  });
});

describe('the library', () => {
  async function openLibrary() {
    const home = scratchFolder();
    const library = new AgentLibrary(home, await scratchStore(home));
    await library.prepare();
    return library;
  }

  test('starts with the example, which stays removed', async () => {
    const library = await openLibrary();
    const [example] = await library.list();
    expect(example).toMatchObject({ name: 'Weather example', managed: true, problem: null });
    await library.remove(example!.path);
    await library.prepare();
    expect(await library.list()).toEqual([]);
  });

  test('gives each new agent a private file of its own', async () => {
    const library = await openLibrary();
    const agent = { name: '../Same name', model: { api: 'builtin' as const } };
    const created = await Promise.all([library.create(agent), library.create(agent)]);
    expect(created.map(({ path }) => path)).toEqual(
      ['same-name.agent.json', 'same-name-2.agent.json'].map((name) => join(library.folder, name)),
    );
    expect(created[0].path).toSatisfy(isOwnerOnly);
  });

  test("keeps the comments of a user's file through edits made at once, and never deletes it", async () => {
    const library = await openLibrary();
    const { path, managed } = await library.add(scratchFile('mine.json', TEXT));
    await Promise.all([
      library.editTool(path, 'a', { description: 'A "new" one' }),
      library.editTool(path, 'b', { hidden: true }),
    ]);
    await library.editTool(path, 'b', null);
    await library.remove(path);

    const { agent, text } = await readAgentFile(path);
    expect(managed).toBe(false);
    expect(agent.edits).toEqual({ a: { description: 'A "new" one' } });
    expect(text).toMatch(/^\/\/ Mine\n\{\n\t"system": "Très bien", \/\* why \*\//);
    expect((await library.list()).map((entry) => dirname(entry.path))).toEqual([library.folder]);
  });
});
