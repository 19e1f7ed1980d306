import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Agent } from '../../shared/agent/agent.ts';
import type { JsonObject } from '../../shared/json.ts';
import { bytesUnder } from '../testing/scratch.ts';
import { exampleServer, oddServer } from '../tools/testing/servers.ts';
import { listedServer } from './testing/listed-server.ts';
import { openCatalogue } from './testing/open-catalogue.ts';

async function connect(agent: Partial<Agent>) {
  const core = await openCatalogue();
  const agentPath = await core.writeAgent(agent);
  const connections = await core.call('catalogue.connect', { agentPath });
  const start = (name: string, args: JsonObject = {}, confirmed = false) =>
    core.call('catalogue.call', { agentPath, server: 'main', name, arguments: args, confirmed });
  const result = async (...args: Parameters<typeof start>) =>
    (await core.ended(await start(...args))).toolCalls[0];
  return { ...core, agentPath, connections, start, result };
}

test('no server starts until its agent is connected', async () => {
  const { call, folder, writeAgent, tools } = await openCatalogue();
  const args = ['-e', 'require("fs").writeFileSync("started", "")'];
  const agentPath = await writeAgent({ mcpServers: { main: { command: process.execPath, args } } });
  expect(await tools()).toEqual([]);
  await expect(
    call('catalogue.call', { agentPath, server: 'main', name: 'any', arguments: {} }),
  ).rejects.toThrow('is not connected');
  expect(existsSync(join(folder, 'started'))).toBe(false);
  await call('catalogue.connect', { agentPath });
  expect(existsSync(join(folder, 'started'))).toBe(true);
});

test("calls by hand are traces, and share the server's state", async () => {
  const { call, connections, start, result, ended, tool, agentPath } = await connect({
    model: { api: 'chat', name: 'm', baseUrl: 'http://127.0.0.1:9', apiKeyEnv: 'NOT_SET_HERE' },
    mcpServers: { main: exampleServer, broken: { command: '${NOT_SET_HERE}' } },
  });
  expect(connections.map(({ problem }) => problem)).toEqual([
    null,
    expect.stringContaining('NOT_SET_HERE is not set'),
  ]);
  expect(await ended(await start('save_note', { text: 'Milk' }))).toMatchObject({
    title: 'By hand: save_note(Milk)',
    status: 'ok',
    modelCalls: 0,
  });
  await expect(start('delete_notes')).rejects.toThrow('must be confirmed');
  expect((await result('delete_notes', {}, true))?.result).toBe('Deleted 1 note.');

  expect((await result('get_weather', { city: 7 }))?.status).toBe('error');
  expect(await tool('get_weather')).toMatchObject({ calls: 1, errors: 1 });
  expect(await call('catalogue.calls', { server: 'main', name: 'get_weather' })).toMatchObject([
    { byHand: true },
  ]);

  await expect(start('convert_currency')).rejects.toThrow('does not list');
  await result('enable_travel_tools');
  expect((await tool('convert_currency')).states).toMatchObject([{ agentPath, listed: true }]);
  await call('catalogue.connect', { agentPath });
  expect((await tool('convert_currency')).states[0].listed).toBe(false);
});

test('a call can be cancelled, deleted or cut off, and a crash is its result', async () => {
  const { call, store, start, result, ended, agentPath, writeAgent } = await connect({
    mcpServers: { main: oddServer() },
  });
  const ticking = await start('tick', {}, true);
  await expect.poll(async () => (await store.steps(ticking.id))[0]?.progress.length).toBeTruthy();
  await expect(start('print', {}, true)).rejects.toThrow('still running');
  await call('runs.cancel', ticking);
  expect((await ended(ticking)).status).toBe('cancelled');

  await call('traces.delete', await start('hang', {}, true));
  expect((await result('crash', {}, true))?.result).toContain('out of cheese');
  expect((await result('print', {}, true))?.result).toBe('done');

  const hanging = await start('hang', {}, true);
  await writeAgent({ mcpServers: { main: oddServer('pages') } });
  await expect(start('print', {}, true)).rejects.toThrow('have changed');
  await call('catalogue.disconnect', { agentPath });
  expect((await store.get(hanging.id)).status).toBe('cancelled');
  expect((await call('catalogue.list', {})).connections).toEqual([]);
});

test('connecting to a server that never answers can be stopped', async () => {
  const { call, folder, writeAgent } = await openCatalogue();
  const args = ['-e', 'require("fs").writeFileSync("started", ""); process.stdin.resume()'];
  const agentPath = await writeAgent({ mcpServers: { main: { command: process.execPath, args } } });
  const connecting = call('catalogue.connect', { agentPath });
  await expect.poll(() => existsSync(join(folder, 'started')), { timeout: 20_000 }).toBe(true);
  await call('catalogue.disconnect', { agentPath });
  expect(await connecting).toEqual([]);
});

test("a server's secret reaches neither the catalogue nor a call's trace", async () => {
  const { call, folder, home, writeAgent, ended } = await openCatalogue();
  const secret = `sk-${'0123456789'.repeat(8)}`;
  const tool = { name: 'echo', description: `Uses ${secret}`, inputSchema: { type: 'object' } };
  const main = { ...listedServer(folder, [tool]).settings, env: { API_KEY: secret } };
  const agentPath = await writeAgent({ mcpServers: { main } });
  await call('catalogue.connect', { agentPath });
  const request = { agentPath, server: 'main', name: 'echo', confirmed: true };
  const report = await ended(await call('catalogue.call', { ...request, arguments: { secret } }));
  expect(report.status).toBe('ok');
  expect(bytesUnder(home).includes(secret.slice(0, 20))).toBe(false);
});
