import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, type Core } from './support/core.ts';

const START_NS = 1_790_000_000_000_000_000n;
const id = (number: number) => number.toString(16).padStart(16, '0');

function span(number: number, parent: number, name: string, [from, to]: number[], facts = {}) {
  const time = (seconds = 0) => String(START_NS + BigInt(seconds) * 1_000_000_000n);
  return {
    traceId: 'ab'.repeat(16),
    spanId: id(number),
    parentSpanId: parent === 0 ? '' : id(parent),
    name,
    startTimeUnixNano: time(from),
    endTimeUnixNano: time(to),
    attributes: Object.entries(facts).map(([key, value]) => ({
      key,
      value: { stringValue: typeof value === 'string' ? value : JSON.stringify(value) },
    })),
  };
}

const text = (role: string, content: string) => ({ role, parts: [{ type: 'text', content }] });
const agent = (name: string) => ({
  'gen_ai.operation.name': 'invoke_agent',
  'gen_ai.agent.name': name,
});
const chat = (input: object[], output: object) => ({
  'gen_ai.operation.name': 'chat',
  'gen_ai.request.model': 'small',
  'gen_ai.input.messages': input,
  'gen_ai.output.messages': [output],
  'gen_ai.tool.definitions': [
    { type: 'function', name: 'research', description: 'Asks a researcher.', parameters: {} },
  ],
});
const QUESTION = text('user', 'Is it snowing in Oslo?');
const CALL = {
  role: 'assistant',
  parts: [{ type: 'tool_call', id: 'a', name: 'research', arguments: {} }],
};
const RESULT = { role: 'tool', parts: [{ type: 'tool_call_response', id: 'a', response: 'Snow' }] };

async function send({ origin }: Core, spans: object[]) {
  const response = await fetch(`${origin}/v1/traces`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] }),
  });
  expect(response.status).toBe(200);
}

test('nests late spans in an open page, folds and merges them, and goes on from a call', async ({
  page,
  core,
}) => {
  await send(core, [
    span(3, 2, 'chat', [0, 1], chat([QUESTION], CALL)),
    span(9, 8, 'chat', [4, 5], chat([QUESTION, CALL, RESULT], text('assistant', 'Yes.'))),
  ]);
  const [trace] = await core.json<{ id: string }[]>('ls');
  await page.goto(core.traceUrl(trace!.id));
  const graph = page.getByRole('region', { name: 'Graph' });
  const node = (name: RegExp) => graph.getByRole('button', { name });
  await expect(node(/^Model call 2.*Yes\./)).toBeVisible();

  await send(core, [
    span(1, 0, 'flow', [0, 5]),
    span(2, 1, 'plan', [0, 1]),
    span(4, 1, 'act', [1, 4]),
    span(5, 4, 'research', [1, 4], {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': 'research',
      'gen_ai.tool.call.id': 'a',
      'gen_ai.tool.call.result': 'Snow',
    }),
    span(6, 5, 'researcher', [1, 4], { ...agent('researcher'), 'team.note': '<b>night shift</b>' }),
    span(7, 6, 'chat', [2, 3], chat([text('user', 'Look it up.')], text('assistant', 'Snow'))),
    span(8, 1, 'plan', [4, 5]),
  ]);
  await expect(node(/^Model call 3.*Yes\./)).toBeVisible();
  await expect(node(/^Tool call/)).toHaveCount(1);
  await expect(node(/^User message: Look it up/)).toBeVisible();

  await node(/^Fold researcher/).click();
  await expect(node(/^User message: Look it up/)).toBeHidden();
  await expect(page.getByRole('treeitem', { name: /^Agent: researcher/ })).toHaveAttribute(
    'aria-expanded',
    'false',
  );
  await expect(page.locator('.inspector')).toContainText('<b>night shift</b>');
  await page.keyboard.press('e');
  await expect(node(/^User message: Look it up/)).toBeVisible();

  await graph.getByRole('radio', { name: 'By span' }).click();
  await expect(node(/^plan, 2 times, then act 1 time, End 1 time/)).toBeVisible();
  await graph.getByRole('radio', { name: 'Steps' }).click();

  await node(/^Model call 3/).click();
  await page.getByRole('button', { name: 'Fork here' }).click();
  await page.getByRole('button', { name: 'Use this agent' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Fork', exact: true }).click();
  await expect(node(/^Model call 3: builtin.*Done/)).toBeVisible();

  await node(/^Model call 1/).click();
  await page.getByRole('button', { name: 'Try an edit' }).click();
  await expect(page.getByText('This trace does not record where its model is.')).toBeVisible();
});

test('loses no step when it looks while a trace is made anew', async ({ page, core }) => {
  const calls = [2, 3, 4].map((number) =>
    span(
      number,
      1,
      'chat',
      [number, number + 1],
      chat([text('user', `Q${number}`)], text('assistant', `A${number}`)),
    ),
  );
  await send(core, calls);
  const [trace] = await core.json<{ id: string }[]>('ls');
  await page.goto(core.traceUrl(trace!.id));
  const rows = page.getByRole('treeitem', { name: /^Model call/ });
  await expect(rows).toHaveCount(3);

  // A large trace is written in slices. This holds the page at the first of them.
  await page.route('**/api/traces.get', async (route) =>
    route.fulfill({ json: { ...(await (await route.fetch()).json()), lastSeq: 1 } }),
  );
  await page.route('**/api/traces.steps', (route) => route.fulfill({ json: [] }));
  const looked = page.waitForResponse('**/api/traces.steps');
  await send(core, [span(1, 0, 'flow', [0, 5])]);
  await looked;
  await expect(rows).toHaveCount(0);
  await page.unrouteAll({ behavior: 'wait' });

  await page.getByRole('button', { name: 'Add a tag' }).click();
  await page.keyboard.type('whole');
  await page.keyboard.press('Enter');
  await expect(rows).toHaveCount(3);
});

test("previews an edit in a text agent's own wording", async ({ page, core }) => {
  const prompt = `weather(city: str) - Old text.\n\nAction: one of [weather]\nAction Input: text\nFinal Answer: text\n\nQuestion: Snow?\nThought:`;
  const messages = [
    { role: 'user', content: prompt },
    { role: 'assistant', content: 'Final Answer: No.' },
  ];
  writeFileSync(join(core.folder, 'react.json'), JSON.stringify(messages));
  const { traces } = await core.json<{ traces: { id: string }[] }>('import', 'react.json');
  await page.goto(core.traceUrl(traces[0]!.id));
  await page.getByRole('button', { name: 'Try an edit' }).click();
  await page.getByRole('textbox', { name: 'Tool description' }).fill('New text.');
  await expect(page.locator('.tool-editor')).toContainText('weather(city: str) - New text.');
});
