import { expect, test } from 'vitest';
import { chat, pairs, said, span, tracesRequest } from '../../shared/spans/testing/spans.ts';
import { runAgent } from '../agent/testing/run-agent.ts';
import { writeExport } from '../exporters/export-trace.ts';
import { EXPORTERS } from '../exporters/registry.ts';
import { storedSource } from '../exporters/source.ts';
import { openImports } from '../importers/testing/import-text.ts';
import { startScriptedModel } from '../models/testing/scripted-model.ts';
import { Ingest } from '../otlp/ingest.ts';
import { openProxy, post } from '../proxy/testing/open-proxy.ts';
import { openDatabase } from '../store/database.ts';
import { Session } from '../tap/session.ts';
import { tapSettings } from '../tap/testing/open-tap.ts';
import { scratchFolder, scratchStore } from '../testing/scratch.ts';
import { putQuestion, type Asking } from '../tools/asks/put-question.ts';
import { Masker } from './masker.ts';
import { allStored } from './testing/all-stored.ts';

const KEY = 'sk-zq81lmt4vxc9rb27';
/** Long enough to be stored compressed. */
const ECHO = `${'The sky over Oslo is grey. '.repeat(40)}The key is ${KEY} today.`;
const json = JSON.stringify;

async function expectNoKey(home: string): Promise<void> {
  const store = await scratchStore(home);
  const texts = new Map([['the data folder', allStored(home)]]);
  for (const { id, modelCalls } of await store.list({ limit: 10, offset: 0 })) {
    for (const format of modelCalls > 0 ? EXPORTERS.keys() : ['loopscope', 'html', 'otlp']) {
      const { text } = await writeExport(await storedSource(store, id), format);
      texts.set(`${format} of ${id}`, text);
    }
  }
  expect(
    [...texts].filter(([, text]) => text.includes(KEY.slice(3))).map(([name]) => name),
  ).toEqual([]);
  expect([...texts.values()][1]).toContain('[masked]');
}

test('a run stores and exports no key that a model or its error repeats', async () => {
  const { home } = await runAgent(
    [{ status: 500, text: ECHO, headers: { 'retry-after': '0' } }, ECHO],
    {
      prompt: ECHO,
      mcpServers: {},
      model: { apiKeyEnv: 'PLANTED' },
      variables: { PLANTED: KEY },
    },
  );
  await expectNoKey(home);
});

test('nor does the proxy', async () => {
  await using model = await startScriptedModel([{ status: 401, text: ECHO }, ECHO]);
  const home = scratchFolder();
  const { route, reports, close } = await openProxy(home);
  const { name, base } = await route(model.baseUrl);
  for (const stream of [false, true]) {
    const body = { model: 'm', stream, messages: [{ role: 'user', content: ECHO }] };
    await (await post(`${base}/chat/completions`, body, { authorization: `Bearer ${KEY}` })).text();
  }
  await reports(name);
  await close();
  await expectNoKey(home);
});

test('nor does the tap', async () => {
  const settings = tapSettings();
  settings.store.learnSecrets({ named: { API_KEY: KEY } });
  const session = new Session(settings, 'server');
  const params = { name: 'echo', arguments: { text: ECHO } };
  session.fromClient(json({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }));
  session.log('stderr', `${ECHO}\n`);
  session.fromServer(json({ jsonrpc: '2.0', id: 1, error: { code: 1, message: ECHO } }));
  await session.end(ECHO);
  await expectNoKey(settings.home);
});

const failure = `Incorrect API key provided: ${KEY}.`;
const SPANS = tracesRequest([
  span(
    [1, 0],
    'chat',
    [0, 1],
    {
      ...chat([said('user', 'Oslo?')], said('assistant', 'Snow.')),
      'http.request.header.authorization': [`Bearer ${KEY}`],
      'llm.invocation_parameters': json({ api_key: KEY, extra_headers: { 'x-api-key': KEY } }),
      settings: json({ api_key: KEY }),
    },
    {
      status: { code: 2, message: failure },
      events: [{ name: 'exception', attributes: pairs({ 'exception.message': failure }) }],
    },
  ),
]);

test('nor do spans, where an attribute is named like a key', async () => {
  const home = scratchFolder();
  const db = openDatabase(home);
  const body = Buffer.from(json(SPANS));
  new Ingest(db).take({ signal: 'traces', encoding: 'json', compression: null, body });
  db.close();
  await expectNoKey(home);

  const imports = openImports();
  imports.add(SPANS);
  await expectNoKey(imports.home);
});

test("a password that is typed into a server's form is masked, and the server gets it", async () => {
  const content = { author: 'Ada Lovelace', pw: 'typed-in-a-form' };
  const properties = { author: { type: 'string' }, pw: { type: 'string', title: 'Password' } };
  const [masker, recorded] = [new Masker([]), [] as unknown[]];
  const { signal } = new AbortController();
  const answer = await putQuestion({ kind: 'form', message: 'Who?', schema: { properties } }, {
    host: { ask: async () => ({ action: 'accept', content }), model: null },
    sink: { record: (event) => void recorded.push(masker.value(event)) },
    cancelled: signal,
    lapsed: signal,
  } as Asking);
  expect(answer).toEqual({ action: 'accept', content });
  expect(recorded.at(-1)).toMatchObject({ content: { author: 'Ada Lovelace', pw: '[masked]' } });
});
