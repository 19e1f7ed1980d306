import { expect, test } from 'vitest';
import type { ToolDefinition } from '../../shared/trace/tool.ts';
import { listedServer } from './testing/listed-server.ts';
import { openCatalogue } from './testing/open-catalogue.ts';

const FIND = { server: 'shop', name: 'find' };
const find = (description: string): ToolDefinition => ({
  name: 'find',
  description,
  inputSchema: { type: 'object', properties: { query: { type: 'string' } } },
  annotations: { readOnlyHint: true },
});

async function openShop() {
  const core = await openCatalogue();
  const server = listedServer(core.folder, [find('First')]);
  const mcpServers = { shop: server.settings };
  const agentPath = await core.writeAgent({ mcpServers });
  async function serve(...tools: ToolDefinition[]) {
    server.define(tools);
    expect(await core.call('catalogue.connect', { agentPath })).toMatchObject([{ problem: null }]);
  }
  const state = async () => (await core.tool('find')).states[0];
  const versions = () => core.call('catalogue.versions', FIND);
  const edit = (description: string, note?: string) =>
    core.call('agents.editTool', { path: agentPath, tool: 'find', edit: { description }, note });
  return { ...core, agentPath, mcpServers, serve, state, versions, edit };
}

test('every edit is kept with its note, also one made by hand and then replaced', async () => {
  const { call, agentPath, mcpServers, writeAgent, serve, state, versions, edit, ended } =
    await openShop();
  await serve(find('First'));
  await edit('Mine', 'Say what it finds');
  const run = await ended(await call('runs.start', { agentPath, prompt: 'Hello' }));
  await writeAgent({ mcpServers, edits: { find: { description: 'By hand', hidden: true } } });
  await edit('Mine');
  await call('traces.rename', { id: run.id, title: 'Greeting' });

  const history = await versions();
  expect(history).toMatchObject([
    { edit: null, traceCount: 0 },
    { edit: { description: 'Mine' }, note: 'Say what it finds', traces: [{ title: 'Greeting' }] },
    { edit: { description: 'By hand', hidden: true }, note: '', traceCount: 0 },
  ]);
  expect(await state()).toMatchObject({ version: history[1]?.id, editedOn: null, change: null });

  await call('traces.delete', { id: run.id });
  await call('agents.editTool', { path: agentPath, tool: 'find', edit: null });
  await call('catalogue.note', { version: history[0]?.id ?? '', note: ' As shipped ' });
  expect((await versions()).map(({ note }) => note)).toEqual([
    'As shipped',
    'Say what it finds',
    '',
  ]);
  expect((await state()).version).toBe(history[0]?.id);
});

test("a server's change is told until dismissed, and an older edit until it is saved again", async () => {
  const { call, agentPath, serve, state, edit, ended } = await openShop();
  await serve(find('First'));
  await edit('Mine');
  await serve(find('Second'));
  await ended(await call('runs.start', { agentPath, prompt: 'Hello' }));
  const changed = await state();
  const first = { definition: { description: 'First' } };
  expect(changed).toMatchObject({ change: { from: first }, editedOn: first });

  await call('catalogue.dismissChange', {
    version: changed.server.id,
    at: changed.change?.at ?? 0,
  });
  await serve(find('Second'));
  expect(await state()).toMatchObject({ change: null, editedOn: first });
  await edit('Mine');
  expect((await state()).editedOn).toBeNull();

  await serve(find('First'));
  expect((await state()).change?.from.definition.description).toBe('Second');
  await serve();
  expect((await state()).listed).toBe(false);
});

test('the order of keys is no change', async () => {
  const { serve, versions } = await openShop();
  await serve(find('First'));
  const { properties, type } = find('First').inputSchema;
  await serve({ ...find('First'), inputSchema: { properties, type } });
  expect(await versions()).toHaveLength(1);
});

test('two agents that give one name to different servers do not change each other', async () => {
  const { call, folder, writeAgent, serve, tool, tools, agentPath } = await openShop();
  await serve(find('First'));
  const { settings } = listedServer(folder, [find('Elsewhere')], 'other');
  const other = await writeAgent({ mcpServers: { shop: settings, twin: settings } }, 'other');
  await call('catalogue.connect', { agentPath: other });
  expect((await tool('find', 'shop')).states).toMatchObject([
    { agentPath: other, change: null, editKey: 'shop__find' },
    { agentPath, change: null, editKey: 'find' },
  ]);

  await call('agents.remove', { path: other });
  expect(await tools()).toMatchObject([{ ...FIND, versions: 1, states: [{ agentPath }] }]);
  expect((await call('catalogue.list', {})).connections).toMatchObject([{ agentPath }]);
});
