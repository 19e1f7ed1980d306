import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { Conversation } from '../../src/main/agent/conversation.ts';
import { runLoop } from '../../src/main/agent/loop.ts';
import type { EventSink, Stops } from '../../src/main/agent/ports.ts';
import { Recorder } from '../../src/main/agent/recorder.ts';
import { Debugger } from '../../src/main/debug/debugger.ts';
import { createModel } from '../../src/main/models/create-model.ts';
import { startScriptedModel } from '../../src/main/models/testing/scripted-model.ts';
import { Masker } from '../../src/main/secrets/masker.ts';
import { databasePath } from '../../src/main/store/database.ts';
import { openStore, type Store } from '../../src/main/store/store.ts';
import { createToolbox } from '../../src/main/tools/toolbox.ts';
import { FORMATS } from '../../src/shared/formats/registry.ts';
import { textMessage } from '../../src/shared/trace/message.ts';
import { scaled, type Row, type Section } from '../section.ts';
import { median } from '../timing.ts';
import { seededProse } from '../words.ts';
import { SYSTEM_PROMPT, TOOLS } from './conversations.ts';

const [TURNS, ROUNDS] = [300, 3];
const [TARGET_MS, TARGET_PERCENT] = [2, 5];
const TIMEOUT_MS = 60_000;
/** With a key to look for, all that is recorded is masked too. */
const API_KEY = 'sk-bench-0123456789abcdefghijklmnopqrstuvwxyz';

/** What a loop is handed to be recorded: the sink, and the debugger's stops. */
interface Recording {
  sink: EventSink;
  stopsFor(conversation: Conversation): Stops;
}

const UNRECORDED: Recording = {
  sink: { record() {}, committed: async () => {} },
  stopsFor: () => async () => {},
};

async function recordingIn(store: Store): Promise<Recording> {
  const id = await store.create({ title: 'A long run', agentPath: null, rerunOf: null });
  const sink = new Recorder((events) => store.append(id, events), new Masker([API_KEY]));
  return { sink, stopsFor: (talk) => new Debugger(store, id, sink).stopsFor(talk) };
}

function scriptOf(turns: number) {
  const prose = seededProse(8);
  return Array.from({ length: turns }, (_, turn) => {
    const call = { name: `tool_${turn % TOOLS.length}`, arguments: { query: prose(40) } };
    return { text: prose(200), calls: turn < turns - 1 ? [call] : [] };
  });
}

/** The real loop, with a model over HTTP and an MCP server over stdio. Both answer at once. */
async function runTurns(turns: number, recording: Recording) {
  await using server = await startScriptedModel(scriptOf(turns));
  const conversation = new Conversation();
  const sink: EventSink = {
    record(event) {
      conversation.apply(event);
      recording.sink.record(event);
    },
    committed: () => recording.sink.committed(),
  };
  const toolbox = createToolbox({
    servers: { bench: { command: process.execPath, args: ['tool-server.ts'] } },
    baseFolder: import.meta.dirname,
    sink,
    toolTimeoutMs: TIMEOUT_MS,
  });
  const [stopAt, endTimes] = [recording.stopsFor(conversation), [] as number[]];
  const agent = { model: server.settings, system: SYSTEM_PROMPT, maxSteps: turns };
  const options = { settings: agent.model, apiKey: API_KEY, timeoutMs: TIMEOUT_MS };
  sink.record({ type: 'run.started', cause: 'message', agent, template: null, approve: 'all' });
  const ending = await runLoop(
    {
      agent,
      format: FORMATS.tools,
      model: createModel({ ...options, format: 'tools' }),
      toolbox,
      sink,
      conversation,
      async stopAt(stop, signal) {
        await stopAt(stop, signal);
        if (stop.point.startsWith('after')) endTimes.push(performance.now());
      },
      recording: () => null,
      gate: async () => 'proceed',
      stepId: () => randomUUID(),
      signal: new AbortController().signal,
    },
    textMessage('user', 'Go on.'),
  );
  await toolbox.close();
  sink.record({ type: 'run.ended', ...ending });
  await sink.committed();
  if (ending.problem) throw new Error(ending.problem.message);
  return {
    stepMs: endTimes.slice(1).map((at, index) => at - (endTimes[index] ?? at)),
    sentBytes: server.requests.reduce((sum, { raw }) => sum + Buffer.byteLength(raw), 0),
  };
}

async function withStoreIn<Result>(home: string, work: (store: Store) => Promise<Result>) {
  const store = await openStore(home);
  return work(store).finally(() => store.close());
}

/** Each step is set against the same step of the run before, which was not recorded. */
async function addedTime(turns: number, store: Store): Promise<Row[]> {
  const [bare, added, late]: [number[], number[], number[]] = [[], [], []];
  for (let round = 0; round < ROUNDS; round++) {
    const { stepMs: without } = await runTurns(turns, UNRECORDED);
    const { stepMs } = await runTurns(turns, await recordingIn(store));
    bare.push(...without);
    added.push(...stepMs.map((ms, index) => ms - (without[index] ?? ms)));
    late.push(...added.slice(-Math.ceil(stepMs.length / 10)));
  }
  return [
    { measure: 'A step that is not recorded, median', value: median(bare), unit: 'ms' },
    { measure: 'Added by recording, median', value: median(added), unit: 'ms', atMost: TARGET_MS },
    { measure: 'The same, in the last tenth of the run', value: median(late), unit: 'ms' },
  ];
}

async function diskShare(turns: number, home: string): Promise<Row[]> {
  const { sentBytes } = await withStoreIn(home, async (store) =>
    runTurns(turns, await recordingIn(store)),
  );
  const { size } = statSync(databasePath(home));
  const [name, value] = [`${turns} turns`, (100 * size) / sentBytes];
  return [
    { measure: `${name}: sent to the model`, value: sentBytes, unit: 'bytes' },
    { measure: `${name}: the whole database`, value: size, unit: 'bytes' },
    { measure: `${name}: disk over sent`, value, unit: 'percent', atMost: TARGET_PERCENT },
  ];
}

export const recordingCost: Section = {
  name: 'recording',
  title: 'What recording a run costs',
  async run({ scale }, folder) {
    const turns = Math.max(2, scaled(TURNS, scale));
    const disk = await diskShare(turns, join(folder, 'disk'));
    const time = await withStoreIn(join(folder, 'time'), (store) => addedTime(turns, store));
    return [...time, ...disk];
  },
};
