import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatIdSchema, type FormatId } from '../../shared/agent/agent.ts';
import { foldTrace } from '../../shared/trace/fold.ts';
import { buildReport, type Report } from '../../shared/trace/report.ts';
import { openWorkbench } from '../debug/testing/workbench.ts';
import type { ScriptedCall, ScriptedReply } from '../models/testing/scripted-model.ts';

const RUNS = Number(process.env.LOOPSCOPE_PROPERTY_RUNS ?? 8);

const text = fc.oneof(
  fc.string({ unit: 'grapheme', minLength: 1 }),
  fc.constantFrom('bad', 'Final Answer: no', '{"action": "write"}', 'a\r\nb'),
);
const call = fc.record({
  name: fc.constantFrom('read', 'read', 'write', 'made_up'),
  arguments: fc.oneof(
    { weight: 4, arbitrary: fc.record({ key: text }, { noNullPrototype: true }) },
    fc.constantFrom({ key: 1 }, "{'key': 'loose',}", '{"key": '),
  ),
});

function written(format: FormatId, calls: ScriptedCall[]): ScriptedReply {
  const [{ name, arguments: given }] = calls;
  const input = typeof given === 'string' ? given : JSON.stringify(given);
  if (format === 'tools') return { calls };
  return format === 'react'
    ? `Thought: hm\nAction: ${name}\nAction Input: ${input}\nObservation: made up`
    : `{"action": "${name}", "action_input": ${input}}`;
}

const replyIn = (format: FormatId) =>
  fc.oneof(
    {
      weight: 6,
      arbitrary: fc.array(call, { minLength: 1, maxLength: 3 }).map((c) => written(format, c)),
    },
    text.map((answer) => `Final Answer: ${answer}`),
    text,
    fc.constantFrom<ScriptedReply>(
      { text: 'Action: read', finishReason: 'length' },
      { text: 'Thought: so', drop: true },
      { status: 400 },
    ),
  );

const runIn = (format: FormatId) =>
  fc.record({
    replies: fc.array(replyIn(format), { minLength: 1, maxLength: 5 }),
    agent: fc.record(
      {
        system: text,
        maxSteps: fc.constantFrom(2, 20),
        edits: fc.constantFrom({ read: { description: 'Looks.' } }, { write: { hidden: true } }),
      },
      { requiredKeys: [] },
    ),
    /** What the user does each time that the run waits, in a cycle. */
    moves: fc.array(fc.constantFrom('go', 'go', 'step', 'change', 'stop'), { minLength: 1 }),
    paused: fc.boolean(),
    followUp: fc.boolean(),
    forkAt: fc.nat(),
    forkFormat: fc.constantFrom(...formatIdSchema.options),
  });

type Bench = Awaited<ReturnType<typeof openWorkbench>>;

function changeAt({ label, parent }: { label: string; parent: string | null }) {
  if (parent === null)
    return [
      { kind: 'add-message', text: 'Also.' },
      { kind: 'system', text: 'New.' },
    ];
  if (label.endsWith('model call'))
    return [{ kind: 'reply', step: parent, text: 'Final Answer: Mine.' }];
  return label.includes('before')
    ? [{ kind: 'arguments', step: parent, arguments: { key: 'mine' } }]
    : [{ kind: 'result', step: parent, text: 'Mine.', isError: false }];
}

async function drive(bench: Bench, id: string, moves: string[]): Promise<void> {
  let resumes = 0;
  for (let turn = 0, wait = await bench.settled(id); wait; turn++) {
    const move = moves[turn % moves.length];
    if (move === 'stop') {
      await bench.runs.cancel(id);
      if (resumes++ === 0) await bench.runs.resume(id);
      wait = await bench.settled(id);
    } else if (wait.kind === 'approval') {
      wait = await bench.approve(id, wait, move === 'go' ? 'once' : 'deny');
    } else {
      const changes = move === 'change' ? changeAt(wait) : [];
      wait = await bench.go(id, wait, move === 'go' ? 'continue' : 'step', changes as never);
    }
  }
}

const gist = ({ status, answer, modelCalls, toolCalls }: Report) => ({
  status,
  answer,
  modelCalls,
  toolCalls,
});

async function expectSameReplay(bench: Bench, id: string): Promise<string[]> {
  const [asked, ran] = [bench.requests.length, bench.ledger.calls.length];
  const { result, events, requests } = await bench.replay(id);
  expect(result.divergence).toBeNull();
  const { steps, totals } = foldTrace(events);
  const replayed = buildReport({ ...(await bench.store.get(id)), ...totals }, steps, events);
  expect(gist(replayed)).toEqual(gist(await bench.store.report(id)));
  expect([bench.requests.length, bench.ledger.calls.length]).toEqual([asked, ran]);
  return requests;
}

test.each(formatIdSchema.options)(
  'any %s run replays to the same requests and answer, and no fork changes it',
  { timeout: RUNS * 20_000 },
  async (format) => {
    const bench = await openWorkbench();
    const property = fc.asyncProperty(runIn(format), async (run) => {
      bench.script(...run.replies);
      bench.requests.length = 0;
      const id = await bench.start(
        { ...run.agent, format },
        { approve: 'safe', paused: run.paused },
      );
      await drive(bench, id, run.moves);
      if (run.followUp) {
        await bench.runs.followUp(id, 'And then?');
        await drive(bench, id, run.moves);
      }
      await bench.runs.release(id);
      expect(await expectSameReplay(bench, id)).toEqual(bench.requests.map(({ raw }) => raw));

      const parent = async () => [await bench.store.export(id), await bench.store.steps(id)];
      const before = await parent();
      const steps = await bench.store.steps(id);
      bench.script(...run.replies);
      const fork = await bench.fork({
        id,
        step: steps[run.forkAt % steps.length].id,
        format: run.forkFormat,
        useRecordedResults: run.followUp,
        interventions: [{ kind: 'message', step: steps[0].id, text: 'Go again.' }],
      });
      await drive(bench, fork, run.moves);
      await expectSameReplay(bench, fork);
      await bench.runs.release(fork);
      await bench.store.delete(fork);
      expect(await parent()).toEqual(before);
    });
    await fc.assert(property, { seed: 4, numRuns: RUNS, endOnFailure: true });
  },
);
