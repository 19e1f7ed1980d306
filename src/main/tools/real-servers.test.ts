import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { InputError } from '../../shared/errors.ts';
import { textOf } from '../../shared/trace/message.ts';
import { createExampleServer } from '../example-server/server.ts';
import { checkServer } from './check-server.ts';
import { serveEverythingHttp, serveModernHttp } from './testing/http-servers.ts';
import { openToolbox } from './testing/open-toolbox.ts';
import {
  everythingServer,
  exampleServer,
  filesystemServer,
  modernOnlyServer,
  oddServer,
} from './testing/servers.ts';

const MODERN = '2026-07-28';

describe.each([
  ['stdio', async () => everythingServer],
  ['HTTP', async () => ({ url: (await serveEverythingHttp()).url })],
])('server-everything over %s', (_, start) => {
  test('gives each kind of result after one discovery step', async () => {
    const { call, text, reasons, discovered } = openToolbox(await start());
    expect(await text('echo', { message: 'héllo\n🌧' })).toBe('Echo: héllo\n🌧');
    expect((await call('get-tiny-image')).content).toContainEqual(
      expect.objectContaining({ type: 'image', mimeType: 'image/png' }),
    );
    expect(await call('get-structured-content', { location: 'Chicago' })).toMatchObject({
      isError: false,
      structured: { temperature: expect.any(Number) },
    });
    expect(await text('get-resource-links', { count: 1 })).toContain('[Link to resource demo://');
    expect(await text('get-resource-reference')).toContain('plaintext resource');
    expect(await call('get-sum', { a: 'one' })).toMatchObject({ isError: true });
    expect(discovered()).toMatchObject({
      serverInfo: { protocolVersion: '2025-11-25' },
      notes: [],
      changes: null,
    });
    expect(reasons()).toEqual(['connect']);
  });

  test('keeps the frames and progress of parallel calls apart', async () => {
    const { call, sink } = openToolbox(await start());
    const run = (steps: number) =>
      call('trigger-long-running-operation', { duration: 0.3, steps }, { step: `of-${steps}` });
    await Promise.all([run(2), run(3)]);
    for (const steps of [2, 3]) {
      const own = ({ step }: { step: string | null }) => step === `of-${steps}`;
      expect(
        sink
          .ofType('tool.progress')
          .filter(own)
          .map(({ total }) => total),
      ).toEqual(Array(steps).fill(steps));
      expect(
        sink
          .ofType('mcp.frame')
          .filter(own)
          .map(({ direction }) => direction),
      ).toEqual(['sent', ...Array(steps + 1).fill('received')]);
    }
  });
});

describe.each([
  ['stdio', async () => modernOnlyServer()],
  ['HTTP', async () => ({ url: (await serveModernHttp(createExampleServer)).url })],
])('a modern-only server over %s', (_, start) => {
  test('is probed, listed and called', async () => {
    const { call, sink, discovered, frames } = openToolbox(await start());
    expect(await call('get_weather', { city: 'Tokyo' })).toMatchObject({
      isError: false,
      structured: { city: 'Tokyo' },
    });
    expect(discovered()).toMatchObject({
      serverInfo: { name: 'loopscope-example', protocolVersion: MODERN },
      notes: [],
    });
    expect(frames('server/discover')[0]).toMatchObject({
      direction: 'sent',
      step: discovered()?.step,
    });

    await call('build_climate_report', { city: 'Oslo' }, { step: 'report' });
    expect(sink.ofType('tool.progress')).toHaveLength(5);
    expect(sink.ofType('tool.progress')[0]).toMatchObject({
      step: 'report',
      progress: 1,
      total: 5,
      text: 'Reading the monthly records',
    });
  });
});

test('a modern server that is slow to start connects as modern, and starts once', async () => {
  const { names, discovered, frames, log } = openToolbox(modernOnlyServer('late'));
  expect(await names()).toContain('get_weather');
  expect(frames('"initialize"')).not.toEqual([]);
  expect(discovered()?.serverInfo?.protocolVersion).toBe(MODERN);
  expect(log()).toBe('started\n');
});

test('a modern server announces a new tool', async () => {
  const { call, names, reasons, discovered } = openToolbox(modernOnlyServer());
  await call('enable_travel_tools');
  expect(await names()).toContain('convert_currency');
  expect(reasons()).toEqual(['connect', 'list-changed']);
  expect(discovered()?.changes).toEqual({ added: ['convert_currency'], removed: [], changed: [] });
});

test('server-filesystem writes, reads and refuses', async () => {
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'loopscope-files-')));
  onTestFinished(() => rm(folder, { recursive: true }));
  const { call, text } = openToolbox(filesystemServer(folder));
  const path = join(folder, 'note.txt');
  await call('write_file', { path, content: 'kept' });
  expect(await text('read_text_file', { path })).toBe('kept');
  const missing = await call('read_text_file', { path: join(folder, 'missing.txt') });
  expect(missing.isError).toBe(true);
  expect(textOf(missing.content)).toContain('ENOENT');
});

test('tools come in the order of the settings, whichever server is first to connect', async () => {
  const { toolbox, sink } = openToolbox(
    {},
    { servers: { slow: oddServer('ignores-probe'), quick: exampleServer } },
  );
  const tools = await toolbox.list(new AbortController().signal);
  expect([...new Set(tools.map(({ server }) => server))]).toEqual(['slow', 'quick']);
  expect(sink.events.slice(0, 2).map(({ type }) => type)).toEqual([
    'discovery.started',
    'discovery.started',
  ]);
});

test('checkServer gives the tools and notes, or the cause', async () => {
  const place = { name: 'mine', baseFolder: import.meta.dirname };
  expect(await checkServer({ ...place, server: oddServer('malformed-tool') })).toMatchObject({
    tools: expect.arrayContaining([expect.objectContaining({ name: 'answer' })]),
    protocolVersion: '2025-06-18',
    notes: [{ code: 'malformed-tool' }],
  });
  const failure = checkServer({ ...place, server: { command: './absent' } });
  await expect(failure).rejects.toThrow(InputError);
  await expect(failure).rejects.toThrow(/"mine".*There is no file .*absent/);
});
