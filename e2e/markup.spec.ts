import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Locator, Page } from '@playwright/test';
import {
  answered,
  asked,
  chat,
  pairs,
  said,
  span,
  toolRun,
  tracesRequest,
} from '../src/shared/spans/testing/spans.ts';
import { App } from './pages/app.ts';
import { Inspector } from './pages/inspector.ts';
import { Timeline } from './pages/timeline.ts';
import { expect, test } from './support/core.ts';

const marked = (field: string) =>
  `${field}"'><img data-planted src=x onerror=alert(1)></script></title><b data-planted>![a](/planted.png) [b](javascript:alert(1))`;

/** Written out, its references are 2^30 schemas, and its pattern backtracks without end. */
const SCHEMA = {
  type: 'object',
  title: marked('title'),
  required: [marked('missing')],
  properties: {
    [marked('key')]: { description: marked('hint'), enum: [marked('choice')], pattern: '^(.+)+!$' },
    tree: { $ref: '#/$defs/0' },
  },
  $defs: Object.fromEntries(
    Array.from({ length: 31 }, (_, level) => {
      const next = { $ref: `#/$defs/${level + 1}` };
      return [level, level < 30 ? { anyOf: [next, next], properties: { a: next, b: next } } : {}];
    }),
  ),
};

const [ID, TOOL, ARGS] = [marked('id'), marked('tool'), { [marked('key')]: marked('value') }];
const HISTORY = [said('system', marked('system')), said('user', marked('user'))];
const CALL = asked(ID, TOOL, ARGS);
const MODEL = {
  'gen_ai.request.model': marked('model'),
  'gen_ai.response.finish_reasons': [marked('finish')],
  'gen_ai.tool.definitions': JSON.stringify([
    { name: TOOL, description: marked('description'), parameters: SCHEMA },
  ]),
};
const FAILED = {
  status: { code: 2, message: marked('error') },
  events: [{ name: marked('event'), attributes: pairs({ [marked('name')]: marked('detail') }) }],
};
const REPLY = {
  role: 'assistant',
  parts: ['reasoning', 'text'].map((type) => ({ type, content: marked(type) })),
};
const REQUEST = tracesRequest([
  span([1, 0], marked('span'), [0, 9], {
    'gen_ai.operation.name': 'invoke_agent',
    'gen_ai.agent.name': marked('agent'),
    [marked('attribute')]: marked('content'),
  }),
  span([2, 1], 'chat', [1, 2], { ...chat(HISTORY, CALL), ...MODEL }),
  span([3, 1], 'run', [3, 4], toolRun(ID, TOOL, ARGS, marked('result')), FAILED),
  span([4, 1], 'chat', [5, 6], {
    ...chat([...HISTORY, CALL, answered(ID, marked('result'))], REPLY),
    ...MODEL,
  }),
]);

/** Opens every view and every tab of every step, and gives all the text that they showed. */
async function walk(page: Page): Promise<string> {
  const [rows, inspector] = [new Timeline(page).rows, new Inspector(page).root];
  const made = page.locator('[data-planted], img[src*="planted"], [href^="javascript"]');
  let seen = '';
  async function open(items: Locator, inside?: () => Promise<void>): Promise<void> {
    await expect(items.first()).toBeVisible();
    for (const item of await items.all()) {
      await item.click();
      await inside?.();
      await expect(page.locator('[aria-busy=true]')).toHaveCount(0);
      expect(await made.count()).toBe(0);
      seen += await page.locator('body').innerText();
    }
  }
  await open(page.getByRole('tab', { name: /^(Findings|Graph|Conversation)/ }));
  await open(rows, async () => {
    if ((await inspector.getByRole('tab').count()) > 0) await open(inspector.getByRole('tab'));
  });
  return seen;
}

test('markup in every field stays text, and a costly schema opens, in the app and in an export', async ({
  page,
  core,
}) => {
  const [file, exported] = [join(core.folder, 'spans.json'), join(core.folder, 'trace.html')];
  writeFileSync(file, JSON.stringify(REQUEST));
  const { traces } = await core.json<{ traces: { id: string }[] }>('import', file);
  const id = traces[0]?.id ?? '';
  const exporting = core.cli('export', id, '--as', 'html', '-o', exported);
  const surprises: string[] = [];
  page.on('dialog', (dialog) => surprises.push(dialog.message()));
  page.on(
    'request',
    (request) =>
      /planted|\/x$/.test(new URL(request.url()).pathname) && surprises.push(request.url()),
  );

  for (const address of [core.traceUrl(id), pathToFileURL(exported).href]) {
    await page.goto(address);
    await expect(new App(page).title).toContainText(`user"'><img`);
    const seen = await walk(page);
    const fields = [
      'agent',
      'model',
      'system',
      'tool',
      'description',
      'key',
      'result',
      'text',
      'attribute',
    ];
    expect(fields.filter((field) => !seen.includes(`${field}"'><img`))).toEqual([]);
    expect((await exporting).status).toBe(0);
  }
  expect(surprises).toEqual([]);
});
