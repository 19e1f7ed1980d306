import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { join } from 'node:path';
import { startScriptedModel } from '../src/main/models/testing/scripted-model.ts';
import { App } from './pages/app.ts';
import { Timeline } from './pages/timeline.ts';
import { expect, test } from './support/core.ts';

const TOOLS = ['first', 'second', 'third'];

/** Stands between the page and the core as an `ssh -L` tunnel does, and can be cut. */
async function tunnelTo(origin: string) {
  const sockets = new Set<Socket>();
  let isCut = false;
  const server = createServer((near) => {
    if (isCut) return void near.destroy();
    const far = connect(Number(new URL(origin).port), '127.0.0.1');
    for (const [from, to] of [
      [near, far],
      [far, near],
    ] as const) {
      sockets.add(from);
      from
        .on('error', () => from.destroy())
        .on('close', () => to.destroy())
        .pipe(to);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  function cut(): void {
    isCut = true;
    for (const socket of sockets) socket.destroy();
  }
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    cut,
    mend: () => void (isCut = false),
    [Symbol.dispose]() {
      cut();
      server.close();
    },
  };
}

test("the page loses the core during another process's run, and misses no step", async ({
  core,
  page,
  pageErrors,
}) => {
  pageErrors.allow(/net::ERR_(CONNECTION|INCOMPLETE|EMPTY|SOCKET)/);
  const replies = [...TOOLS.map((name) => ({ calls: [{ name }] })), 'All done.'];
  const gates = replies.map(() => Promise.withResolvers<void>());
  await using model = await startScriptedModel(async (_, turn) => {
    await gates[turn]!.promise;
    return replies[turn]!;
  });
  async function reply(turn: number): Promise<void> {
    gates[turn]!.resolve();
    await expect.poll(() => model.requests.length).toBe(turn + 2);
  }
  const agent = join(core.folder, 'agent.json');
  writeFileSync(agent, JSON.stringify({ model: model.settings }));
  const run = core.cli('run', agent, 'Count to three');

  using tunnel = await tunnelTo(core.origin);
  const [app, timeline] = [new App(page), new Timeline(page)];
  const banner = page.locator('.connection-banner');
  const turns = (count: number) => [
    'Count to three',
    ...TOOLS.slice(0, count).flatMap((name, at) => [`Model call ${at + 1}`, `${name}()`]),
    `Model call ${count + 1}`,
  ];
  await app.open({ url: `${tunnel.origin}/#token=${core.token}` });
  await app.traces.getByText('Count to three').click();
  await reply(0);
  await expect(timeline.rows).toHaveText(turns(1));

  await test.step('the stream drops while the core lives', async () => {
    tunnel.cut();
    await expect(banner).toContainText('Loopscope is not answering');
    await reply(1);
    await expect(timeline.rows).toHaveText(turns(1));
    tunnel.mend();
    await expect(timeline.rows).toHaveText(turns(2));
    await expect(banner).toBeHidden();
  });

  await test.step('the core is killed, and a step is opened while it is away', async () => {
    await core.stop('SIGKILL');
    await expect(banner).toBeVisible();
    await reply(2);
    await timeline.row(/^User/).click();
    await expect(page.locator('.inspector')).toContainText('Loopscope is not answering');
    await core.start();
    await expect(timeline.rows).toHaveText(turns(3));
    await expect(page.locator('.inspector')).toContainText('Count to three');
    await expect(banner).toBeHidden();
  });

  await expect(app.status).toHaveText('Running');
  gates[3]!.resolve();
  await app.waitForEnd();
  await run;
  await expect(timeline.rows).toHaveText(turns(3));
  await expect(timeline.row(/^Model call 4/)).toHaveAccessibleName(/Answer: All done/);
  await expect(app.notices).toHaveCount(0);
  await page.close();
});
