import { CaptureWriter } from '../../src/shared/capture/capture-writer.ts';
import type { TraceEvent } from '../../src/shared/trace/event.ts';
import { textMessage, type Message } from '../../src/shared/trace/message.ts';
import { openDatabase } from '../../src/main/store/database.ts';
import { appendEvents } from '../../src/main/store/event-log.ts';
import { insertTrace } from '../../src/main/store/traces.ts';
import { seededProse } from '../words.ts';

const START_MS = Date.UTC(2026, 0, 1);
const TRACES_PER_WRITE = 1000;
const STEPS_PER_TURN = 4;
const TURN_MS = 200;
const PAUSE_MS = 5000;

export interface Seed {
  id: string;
  write(writer: CaptureWriter): void;
}

const resultOf = (text: string, isError = false) => ({
  content: [{ type: 'text' as const, text }],
  isError,
});

/** One group, and under it tool calls and spans by turns, one each millisecond. */
export const flatTrace = (id: string, steps: number): Seed => ({
  id,
  write(writer) {
    const prose = seededProse(4);
    const group = writer.openGroup({ name: 'job', role: 'span', at: START_MS });
    for (let index = 1; index < steps; index++) {
      const [name, at] = [`step_${index % 20}`, START_MS + index];
      if (index % 2 === 0) {
        writer.closeGroup(writer.openGroup({ name, role: 'span', at, group }), { at: at + 0.5 });
      } else {
        const argumentsText = JSON.stringify({ query: prose(20) });
        const step = writer.beginToolRun({ name, argumentsText, at, group });
        writer.endToolRun(step, resultOf(prose(30)), at + 0.5);
      }
    }
    writer.closeGroup(group, { at: START_MS + steps });
  },
});

/** Turns of a message, a call, its result and an answer. Each forgets the last, which is a finding. */
export const chainTrace = (id: string, steps: number): Seed => ({
  id,
  write(writer) {
    const prose = seededProse(5);
    function reply(context: Message[], message: Message, at: number): void {
      const step = writer.beginModelCall({ context, model: 'bench-model', at });
      const usage = { inputTokens: 40 * context.length, outputTokens: 12 };
      writer.endModelCall(step, { message, usage, at: at + 60 });
    }
    for (let turn = 0; turn < steps / STEPS_PER_TURN; turn++) {
      const at = START_MS + turn * (TURN_MS + PAUSE_MS);
      const argumentsText = JSON.stringify({ query: prose(20) });
      const call = { callId: `call_${turn}`, name: `tool_${turn % 10}`, argumentsText };
      const asked = textMessage('user', prose(40));
      const calls: Message = { role: 'assistant', parts: [{ type: 'call', ...call }] };
      const result = resultOf(prose(60));
      const told: Message = {
        role: 'tool',
        parts: [{ type: 'result', callId: call.callId, ...result }],
      };
      reply([asked], calls, at);
      writer.endToolRun(writer.beginToolRun({ ...call, at: at + 70 }), result, at + 130);
      reply([asked, calls, told], textMessage('assistant', prose(60)), at + 140);
    }
  },
});

/** One tool call. */
export const callTrace = (id: string, result: string, isError = false): Seed => ({
  id,
  write(writer) {
    const step = writer.beginToolRun({ name: 'read', argumentsText: '{}', at: START_MS });
    writer.endToolRun(step, resultOf(result, isError), START_MS + 10);
  },
});

/** Writes through the store's own code, many traces to a transaction. A trace's title is its id. */
export function seed(home: string, seeds: readonly Seed[]): void {
  const db = openDatabase(home);
  function add({ id, write }: Seed): void {
    const events: TraceEvent[] = [];
    const writer = new CaptureWriter({
      via: 'otlp',
      origin: 'bench',
      emit: (event) => events.push(event),
    });
    write(writer);
    writer.end();
    insertTrace(db, { id, title: id, source: 'otlp', agentPath: null, rerunOf: null }, null);
    appendEvents(db, id, events);
  }
  try {
    for (let from = 0; from < seeds.length; from += TRACES_PER_WRITE) {
      db.write(() => seeds.slice(from, from + TRACES_PER_WRITE).forEach(add));
    }
  } finally {
    db.close();
  }
}
