import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../shared/errors.ts';
import { tool } from '../../shared/lint/testing/tools.ts';
import { entryPath } from '../install-paths.ts';
import { scratchFile, scratchFolder } from '../testing/scratch.ts';
import { exampleServer, oddServer } from '../tools/testing/servers.ts';
import { lintFile, type LintOptions } from './lint-file.ts';

const fileOf = (content: unknown) => scratchFile('tools.json', JSON.stringify(content));

async function linted(content: unknown, options?: LintOptions): Promise<string[]> {
  const { findings } = await lintFile(fileOf(content), options);
  return findings.map(({ tool: name, severity, code }) => `${name} ${severity} ${code}`);
}

describe('a list of definitions', () => {
  const mcp = tool({ description: 'Get weather' });
  const { name, description, inputSchema: parameters } = mcp;

  test.each<[string, unknown]>([
    ['a tools/list result', { tools: [mcp] }],
    ['its envelope', { jsonrpc: '2.0', id: 1, result: { tools: [mcp] } }],
    ['an array', [mcp]],
    ['one definition', mcp],
    ['Chat Completions', [{ type: 'function', function: { name, description, parameters } }]],
    ['Responses', [{ type: 'web_search' }, { type: 'function', name, description, parameters }]],
    ['a function with no parameters', [{ type: 'function', function: { name, description } }]],
    ['Anthropic', [{ name, description, input_schema: parameters }]],
    ['a request body', { model: 'some-model', tools: [{ name, description, parameters }] }],
  ])('reads as %s', async (_form, content) => {
    expect(await linted(content)).toEqual(['get_weather warning description-repeats-name']);
  });

  test('reads from UTF-16 with comments', async () => {
    const text = `\ufeff// Saved by hand\r\n[${JSON.stringify(tool())},]`;
    const file = scratchFile('tools.json', Buffer.from(text, 'utf16le'));
    expect(await lintFile(file)).toEqual({ toolCount: 1, findings: [] });
  });

  test('a malformed entry is a finding, and the rest is still checked', async () => {
    const entries = [
      null,
      { ...tool(), name: 7 },
      { ...mcp, name: 'weather', inputSchema: true, annotations: { readOnlyHint: 'yes' } },
      { name: '__proto__', description: 'Book a table. Use this when the user is hungry.' },
    ];
    expect(await linted(entries)).toEqual([
      '(tool 1) error malformed-tool',
      '(tool 2) error malformed-tool',
      'weather error malformed-tool',
      'weather error malformed-tool',
      'weather warning description-repeats-name',
      'weather info missing-annotations',
      '__proto__ error malformed-tool',
      '__proto__ warning name-not-snake-case',
      '__proto__ info missing-annotations',
    ]);
  });

  test('strict mode applies to a tool that asks for it, or to all on request', async () => {
    const refused = ['get_weather error strict-mode'];
    const flat = { type: 'function', name, description: tool().description, parameters };
    expect(await linted([{ ...flat, strict: true }])).toEqual(refused);
    expect(await linted([tool()], { strict: true })).toEqual(refused);
  });

  test('one page of several says so', async () => {
    expect(await linted({ tools: [], nextCursor: '' })).toEqual(['(all tools) info partial-list']);
  });

  test.each<[unknown, string]>([
    ['tools', 'holds only "tools"'],
    [[{ role: 'user', name: 'Ada' }], 'no tool definition'],
    [{ tools: {} }, 'has an object as its "tools"'],
    [{ id: 1, error: { code: -32601, message: 'Not found' } }, 'JSON-RPC error, "Not found"'],
    [{ name: 'a-package' }, 'neither "tools" nor "model"'],
    [{ mcpServers: {} }, 'not a valid agent file: model'],
  ])('%j is refused', async (content, cause) => {
    const refusal = linted(content);
    await expect(refusal).rejects.toThrow(InputError);
    await expect(refusal).rejects.toThrow(cause);
  });
});

describe('an agent file', () => {
  const model = { baseUrl: '${UNSET_ADDRESS}', name: 'some-model', apiKeyEnv: 'UNSET_KEY' };
  const problems = async (agent: object) =>
    (await linted({ model, ...agent })).filter((line) => !line.includes(' info '));

  test("needs no key, and finds only the example's thin description", async () => {
    expect(await problems({ mcpServers: { example: exampleServer } })).toEqual([
      'get_weather warning description-repeats-name',
    ]);
  });

  test('is checked with its edits applied', async () => {
    const edits = {
      get_weather: { description: tool().description, name: 'sky.now', parameters: { city: '' } },
      calculator: { description: '', hidden: true },
      get_wether: { description: 'A typing error' },
    };
    expect(await problems({ mcpServers: { example: exampleServer }, edits })).toEqual([
      '(all tools) warning unused-edit',
      'sky.now error name-characters',
      'sky.now warning undescribed-parameter',
    ]);
  });

  test('reports a name that two servers share, and a tool that was left out', async () => {
    const mcpServers = { first: oddServer('malformed-tool'), second: oddServer('pages') };
    expect(await problems({ mcpServers })).toEqual(
      expect.arrayContaining(['broken error malformed-tool', 'tick warning name-collision']),
    );
  });

  test('names a server that does not start', async () => {
    const refusal = problems({ mcpServers: { lost: { command: 'no-such-program' } } });
    await expect(refusal).rejects.toThrow(InputError);
    await expect(refusal).rejects.toThrow('"lost"');
  });
});

test('the command reports by tool, and its status follows the errors', () => {
  const env = { ...process.env, NO_COLOR: '1', LOOPSCOPE_HOME: scratchFolder() };
  const lint = (...args: string[]) =>
    spawnSync(process.execPath, [entryPath('cli'), 'lint', ...args], { env, encoding: 'utf8' });

  expect(lint(fileOf([tool({ name: 'getWeather' })]))).toMatchObject({
    status: 0,
    stdout: [
      'getWeather',
      '  warning name-not-snake-case: The name "getWeather" is not in snake_case.',
      '    Fix: Rename it to "get_weather".',
      '',
      '1 tool checked: 1 warning.\n',
    ].join('\n'),
  });

  const failed = lint(fileOf([tool({ description: '' })]), '--json');
  expect(failed.status).toBe(1);
  expect(JSON.parse(failed.stdout).findings).toMatchObject([
    { tool: 'get_weather', code: 'missing-description', severity: 'error' },
  ]);

  expect(lint(scratchFile('cut.json', '[{"name": '), '--json')).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(/^loopscope: .*not valid JSON.*line 1.*\n$/),
  });
});
