import assert from 'node:assert/strict';
import { callCore } from '../../src/main/server/call-core.ts';
import { startScriptedModel } from '../../src/main/models/testing/scripted-model.ts';
import { openDatabase } from '../../src/main/store/database.ts';
import { MIGRATIONS } from '../../src/main/store/migrations.ts';
import { messageOf } from '../../src/shared/errors.ts';
import { scratch } from './check-folder.ts';
import { listen, postSpans, startApp, upload, type Place } from './product.ts';
import { requireClear } from './refusals.ts';
import { conversations, EXAMPLE_AGENT, spanRequest } from './workloads.ts';

/** The app with a page that listens, and this model behind its proxy. */
export async function startWatchedApp(place: Place, model: { baseUrl: string }) {
  const app = await startApp(place, '--upstream', `model=${model.baseUrl}`);
  const faults: string[] = [];
  await listen(app, (push) => push.type === 'fault' && faults.push(push.message));

  async function proxy(content: string): Promise<void> {
    const body = JSON.stringify({ model: 'm', messages: [{ role: 'user', content }] });
    const url = `${app.origin}/proxy/model/chat/completions`;
    assert.match(await (await fetch(url, { method: 'POST', body })).text(), /"choices"/);
  }

  /** Once nothing can be stored, each way in says why, and the proxy goes on forwarding. */
  async function requireRefusals(cause: RegExp): Promise<void> {
    const otlp = await postSpans(app, spanRequest(99).spans);
    assert.equal(otlp.status, 503, otlp.text);
    requireClear(otlp.text, cause);
    requireClear(await upload(app, conversations(99, 3)), cause);
    const run = callCore(app, 'runs.start', { agentPath: EXAMPLE_AGENT, prompt: 'Hi' });
    requireClear(await run.then(() => 'It started.', messageOf), cause);
    await proxy('Is this forwarded?');
    const unrecorded = () => faults.find((fault) => fault.includes('not recorded'));
    await app.waitFor('the page heard of the unrecorded call', unrecorded);
    requireClear(unrecorded() ?? '', cause);
    requireClear(app.output.stderr, cause);
  }

  return { ...app, faults, proxy, requireRefusals };
}

/** A newer Loopscope migrates the file under an app that is running. */
export async function checkMigratedUnderApp(): Promise<void> {
  using folder = scratch();
  await using model = await startScriptedModel(() => 'Forwarded.');
  await using app = await startWatchedApp({ home: folder.path }, model);
  assert.equal((await postSpans(app, spanRequest(0).spans)).status, 200);
  openDatabase(folder.path, [...MIGRATIONS, '']).close();
  await app.requireRefusals(/newer Loopscope/);
}
