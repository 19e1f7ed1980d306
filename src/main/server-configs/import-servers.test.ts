import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { ConfigRequest } from '../../shared/api/server-import-calls.ts';
import { resolveServer } from '../agent/resolve-agent.ts';
import { commandsIn } from '../cli/testing/commands.ts';
import { dataFolder } from '../data-folder.ts';
import { Variables } from '../secrets/variables.ts';
import { scratchFile, scratchFolder } from '../testing/scratch.ts';
import { keepSecrets, readConfig } from './import-servers.ts';
import { findConfigs } from './usual-places.ts';

function write(path: string, content: unknown): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  return path;
}

async function read(source: ConfigRequest['source'], rest: Partial<ConfigRequest> = {}) {
  const found = await readConfig(
    { source, taken: [], ...rest },
    resolve('/agents'),
    new Variables(),
  );
  const settings = Object.fromEntries(found.offer.servers.map((one) => [one.name, one.settings]));
  return { ...found.offer, secrets: found.secrets, settings };
}

const paste = (config: object, rest?: Partial<ConfigRequest>) =>
  read({ text: JSON.stringify(config) }, rest);

test("VS Code's file: comments, inputs, envFile and folders", async () => {
  const project = scratchFolder();
  write(join(project, '.env'), '\uFEFF# keys\r\nexport API_KEY="from-the-file"\r\nLEVEL=debug\r\n');
  const path = write(
    join(project, '.vscode', 'mcp.json'),
    `{ // Mine
      "inputs": [
        { "id": "api-key", "type": "promptString", "description": "Search key", "password": true },
        { "id": "region", "type": "pickString", "options": ["eu", "us"], "default": "eu" },
      ],
      "servers": {
        "search": { "type": "http", "url": "https://\${input:region}.search.invalid/mcp",
          "headers": { "Authorization": "Bearer \${input:api-key}" } },
        "local": { "command": "./bin/serve", "envFile": "\${workspaceFolder}/.env", "dev": {},
          "args": ["\${workspaceFolderBasename}", "\${userHome}\${/}notes", "\${env:NO_SUCH_MODE}", 8080],
          "env": { "LEVEL": 3, "UNSET": null } },
      },
    }`,
  );
  const { settings, servers, secrets, assumedWorkspace } = await read({ path });
  expect(settings).toEqual({
    search: {
      url: 'https://${SEARCH_REGION:-eu}.search.invalid/mcp',
      headers: { Authorization: 'Bearer ${SEARCH_API_KEY}' },
    },
    local: {
      command: join(project, 'bin', 'serve'),
      args: [basename(project), join(homedir(), 'notes'), '${NO_SUCH_MODE}', '8080'],
      env: { API_KEY: '${LOCAL_API_KEY}', LEVEL: '3' },
      cwd: project,
    },
  });
  expect(servers.map(({ needs }) => needs)).toEqual([
    [{ variable: 'SEARCH_API_KEY', about: 'Search key' }],
    [{ variable: 'NO_SUCH_MODE' }],
  ]);
  expect(servers[1]?.notes).toEqual([expect.stringContaining('.env are copied'), 'Left out: dev.']);
  expect([[...secrets], assumedWorkspace]).toEqual([[['LOCAL_API_KEY', 'from-the-file']], null]);
});

test("Claude Code's file: projects, and each unusable entry named beside the rest", async () => {
  const notes = { type: 'stdio', command: 'node', args: ['${ENTRY:-notes.js}'] };
  const oauth = { clientId: 'mine', callbackPort: 8080 };
  const { settings, servers, skipped } = await paste(
    {
      numStartups: 3,
      mcpServers: {
        constructor: {
          type: 'streamable-http',
          url: 'https://a.invalid',
          headersHelper: 'get-headers',
          oauth,
        },
        old: { type: 'sse', url: 'https://b.invalid/sse', disabled: true },
        socket: { type: 'ws', url: 'wss://c.invalid' },
        pipe: { url: 'unix:///tmp/mcp.sock' },
        editor: { command: '${config:python.defaultInterpreterPath}' },
        odd: { command: 'node', args: 'a.js' },
        empty: {},
        long: { command: 'x'.repeat(100_000) },
      },
      projects: {
        '/one': { mcpServers: { notes } },
        '/two': { mcpServers: { notes } },
        '/none': {},
      },
    },
    { taken: ['constructor'] },
  );
  expect(settings).toEqual({
    'constructor-2': {
      url: 'https://a.invalid',
      oauth: { clientId: 'mine', redirectUrl: 'http://localhost:8080/callback' },
    },
    old: { type: 'sse', url: 'https://b.invalid/sse' },
    notes: { command: 'node', args: notes.args, cwd: '/one' },
    'notes-2': { command: 'node', args: notes.args, cwd: '/two' },
  });
  expect(servers.map(({ suggested }) => suggested)).toEqual([false, false, true, true]);
  expect(servers[0]?.notes.join()).toContain('never runs');
  expect(skipped.map(({ name, reason }) => `${name}: ${reason}`)).toEqual([
    'socket: Loopscope does not have the transport "ws".',
    'pipe: Loopscope cannot connect to a unix:// address.',
    expect.stringMatching(/^editor: .*only VS Code can fill in/),
    expect.stringMatching(/^odd: .*args/),
    'empty: It has no command and no url.',
    'long: It is longer than the limit of 100,000 characters.',
  ]);
});

test.each([
  '{"mcp": {"servers": {"a": {"command": "npx", "args": ["-y", "x y"]}}}, "editor.tabSize": 2}',
  '{"settings": {"mcp": {"servers": {"a": {"command": "npx", "args": ["-y", "x y"]}}}}}',
  `{"a": {"command": "npx -y 'x y'"}}`,
  '"a": {"command": "npx", "args": ["-y", "x y"]}, // from a README',
  '```json\r\n{"a": {\r\n\u00a0 "command": "npx", "args": ["-y", "x y"]}}\r\n```',
])('reads %j', async (text) => {
  expect((await read({ text })).settings).toEqual({ a: { command: 'npx', args: ['-y', 'x y'] } });
});

test.each([
  ['', 'is empty'],
  ['{"mcpServers": {\n"a": ', 'not valid JSON: value expected at line 2'],
  ['[1]', 'lists no server'],
  [' '.repeat(21 * 2 ** 20), 'limit of 20 MB'],
])('refusal %#', (text, message) => expect(read({ text })).rejects.toThrow(message));

test("a config that does not tell its project's folder says which is assumed", async () => {
  const config = { servers: { a: { command: 'ls', args: ['${workspaceFolder}'] } } };
  expect((await paste(config)).assumedWorkspace).toBe(resolve('/agents'));
  const mine = resolve('/mine');
  expect((await paste(config, { workspace: mine })).settings).toEqual({
    a: { command: 'ls', args: [mine], cwd: mine },
  });
});

test('each secret leaves the settings, no other value does, and all come back for a run', async () => {
  const plain = { REGION: 'us-east-1', MAX_TOKENS: '4096', AUTH: 'true', KEY_FILE: '/no/such.pem' };
  const visible = [
    '--no-auth',
    'serve',
    'git+https://a.invalid/b@4f9a1c774f9a1c774f9a1c774f9a1c77',
  ];
  const mcpServers = {
    db: {
      command: 'docker',
      args: [
        ...visible,
        'postgres://me:planted1@db/x',
        '--api-key',
        'planted2',
        '--token=planted3',
        'DB_PASSWORD=planted4',
        'Authorization: Bearer planted5',
        'ghp_planted6planted6planted6',
      ],
      env: {
        ...plain,
        DB_TOKEN: 'planted7 with ${ in it',
        HEADERS: '{"Authorization": "Bearer planted8", "Version": "2022-06-28"}',
        ID: 'planted9planted9planted9',
      },
    },
    web: {
      url: 'https://a.invalid/s/planted10planted10planted/mcp?api_key=planted11&v=2',
      headers: { 'X-Api-Key': 'planted12', Accept: 'application/json' },
    },
  };
  const variables = new Variables();
  variables.remember('DB_TOKEN', 'of another server');
  const { settings, servers, secrets } = await paste({ mcpServers });
  expect(JSON.stringify(servers)).not.toContain('planted');
  expect(settings.db).toMatchObject({ env: { ...plain, DB_TOKEN: '${DB_TOKEN_2}' } });
  expect(settings.db?.args?.slice(0, 3)).toEqual(visible);

  expect(keepSecrets(servers, secrets, variables)).toHaveLength(12);
  const resolved = servers.map((one) => resolveServer(one.settings, variables).server);
  expect(resolved).toEqual(Object.values(mcpServers));
  expect((await paste({ mcpServers })).settings).toEqual(settings);
});

test("a bridge's own variable, a secret default and Cursor's client are carried over", async () => {
  const { settings, secrets } = await paste({
    mcpServers: {
      bridge: {
        command: 'mcp-remote',
        args: ['--header', 'Authorization:${AUTH_HEADER}'],
        env: { AUTH_HEADER: 'Bearer one', API_KEY: '${SOME_KEY:-two}' },
      },
      crm: {
        url: 'https://a.invalid',
        auth: { CLIENT_ID: 'id', CLIENT_SECRET: 'three', scopes: ['a', 'b'] },
      },
    },
  });
  expect(settings.bridge?.args).toEqual(['--header', 'Authorization:Bearer ${BRIDGE_AUTH_HEADER}']);
  expect(settings.crm?.oauth).toEqual({
    clientId: 'id',
    clientSecret: '${CRM_CLIENT_SECRET}',
    scope: 'a b',
  });
  expect(Object.fromEntries(secrets)).toEqual({
    BRIDGE_AUTH_HEADER: 'one',
    SOME_KEY: 'two',
    CRM_CLIENT_SECRET: 'three',
  });
});

test('finds the files that list a server, and those that cannot be read', async () => {
  const [home, project] = [scratchFolder(), scratchFolder()];
  for (const name of ['HOME', 'USERPROFILE', 'APPDATA', 'XDG_CONFIG_HOME', 'CLAUDE_CONFIG_DIR']) {
    vi.stubEnv(name, home);
  }
  onTestFinished(() => void vi.unstubAllEnvs());
  write(join(home, '.claude.json'), { mcpServers: {} });
  const cursor = write(join(home, '.cursor', 'mcp.json'), { mcpServers: { a: { command: 'a' } } });
  const broken = write(join(project, '.mcp.json'), '{');
  expect(await findConfigs([project, home])).toEqual([
    { client: 'Cursor', path: cursor, servers: 1 },
    { client: 'Claude Code', path: broken, servers: null },
  ]);
});

test("the command shows each command, and keeps the agent file's comments and servers", async () => {
  const agent = scratchFile(
    'agent.json',
    '{\n  // Mine\n  "model": { "api": "builtin" },\n  "mcpServers": { "a": { "command": "mine" } }\n}',
  );
  const b = { command: 'npx', args: ['two words'], env: { TOKEN: 'planted' } };
  const config = JSON.stringify({ mcpServers: { a: { command: 'theirs' }, b } });
  const file = scratchFile('config.json', Buffer.from(`\uFEFF${config}`, 'utf16le'));
  const { status, stdout } = await commandsIn(dataFolder()).run('import-servers', agent, file);
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /Starts npx 'two words'.*Skipped a.*Kept B_TOKEN in a file.*Added 1 server/s,
  );
  expect(readFileSync(agent, 'utf8')).toMatch(/\/\/ Mine.*"mine".*"TOKEN": ?"\$\{B_TOKEN\}"/s);
  expect(new Variables().get('B_TOKEN')).toBe('planted');
});
