import { inflateSync } from 'node:zlib';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { hintsOf } from '../../shared/trace/tool.ts';
import { openToolbox } from '../tools/testing/open-toolbox.ts';
import { exampleServer } from '../tools/testing/servers.ts';

test('only get_weather speaks of the weather, and only the writing tools need approval', async () => {
  const listed = await openToolbox(exampleServer).toolbox.list(new AbortController().signal);
  const tools = listed.map(({ definition }) => ({ ...definition, ...hintsOf(definition) }));
  expect(
    tools.filter(({ description = '' }) => /weather|rain|umbrella/i.test(description)),
  ).toMatchObject([{ name: 'get_weather', description: 'Get weather' }]);
  expect(tools.filter(({ readOnly }) => !readOnly)).toMatchObject([
    { name: 'save_note', destructive: false, idempotent: false },
    { name: 'delete_notes', destructive: true, idempotent: true },
    { name: 'enable_travel_tools', destructive: false, idempotent: true },
  ]);
});

test('the tools answer, and label what is made up', async () => {
  const { call, text } = openToolbox(exampleServer);
  expect(await text('get_weather', { city: 'tokyo, Japan', units: 'fahrenheit' })).toBe(
    'Tokyo: steady rain, 63 °F, with a 90% chance of rain today. (Sample data.)',
  );
  expect(await text('get_weather', { city: 'Sao Paulo' })).toMatch(/^São Paulo/);
  expect(await call('get_weather', { city: 'Atlantis' })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('Berlin, Cairo') }],
  });
  expect(await text('search_web', { query: 'free museum' })).toMatch(
    /^1\. Free museums in London.*Sample data/s,
  );
  expect(await text('search_web', { query: 'zebra' })).toMatch(/^No page matches/);
  expect(await text('calculator', { expression: '6 * 7' })).toBe('6 * 7 = 42');
  await call('save_note', { text: 'Pack a coat' });
  expect([await text('delete_notes'), await text('delete_notes')]).toEqual([
    'Deleted 1 note.',
    'Deleted 0 notes.',
  ]);
  await call('enable_travel_tools');
  expect(await call('enable_travel_tools')).toMatchObject({ isError: false });
  expect(await text('convert_currency', { amount: 9, from: 'EUR', to: 'JPY' })).toBe(
    '9 EUR is 1500 JPY. (Sample data.)',
  );
});

test('the chart is a PNG that depends on the city', async () => {
  const { call } = openToolbox(exampleServer);
  const chartOf = async (city: string) => {
    const { content } = await call('draw_temperature_chart', { city });
    return Buffer.from(content.find((part) => part.type === 'image')?.data ?? '', 'base64');
  };
  const png = await chartOf('Oslo');
  expect(png.toString('latin1', 1, 4)).toBe('PNG');
  const [width, height] = [png.readUInt32BE(16), png.readUInt32BE(20)];
  expect(inflateSync(png.subarray(png.indexOf('IDAT') + 4)).length).toBe((width * 3 + 1) * height);
  expect(png.equals(await chartOf('Cairo'))).toBe(false);
});

test('a legacy client hears of the new tool', async () => {
  const client = new Client({ name: 'test', version: '1' });
  let announced = false;
  client.setNotificationHandler('notifications/tools/list_changed', () => void (announced = true));
  onTestFinished(() => client.close());
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: exampleServer.args }),
  );
  await client.callTool({ name: 'enable_travel_tools' });
  expect(client.getProtocolEra()).toBe('legacy');
  await expect.poll(() => announced).toBe(true);
});
