import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { AGENT_DEFAULTS, type Agent } from '../../shared/agent/agent.ts';
import type { ModelReply, ModelRequest } from '../../shared/formats/format.ts';
import { FORMATS } from '../../shared/formats/registry.ts';
import { onceEach } from '../../shared/once-each.ts';
import { requestDifference, type Difference } from '../../shared/replay/request-difference.ts';
import type { Decision } from '../../shared/trace/decision.ts';
import { eventsOfType, type EventOf, type Recorded } from '../../shared/trace/event.ts';
import type { Message } from '../../shared/trace/message.ts';
import type { ServerTool } from '../../shared/trace/tool.ts';
import { plainMessage } from '../../shared/wire/fit-request.ts';
import { serverNames } from '../../shared/tool-files/servers.ts';
import type { Conversation } from '../agent/conversation.ts';
import { runLoop, type RunEnding } from '../agent/loop.ts';
import type { EventSink, StepIds, Stop } from '../agent/ports.ts';
import { requestText } from '../models/create-model.ts';
import { replyOf, type RecordedRun } from './recorded-run.ts';

/** What the runs of one replay share. */
export interface Stage {
  sink: EventSink;
  conversation: Conversation;
  agentFor(run: EventOf<'run.started'>): Agent;
  toolsAt(call: Recorded, servers: string[]): ServerTool[];
  onMatch(body: string): void;
}

export interface Played {
  ending: RunEnding;
  /** Where the replay left the recording. */
  difference: (Difference & { step: string }) | null;
}

const isUsersDoing = ({ type }: Recorded) =>
  type === 'step.changed' || type === 'run.started' || type === 'user.message';

function gistOf(decision: Decision): string {
  const calls = decision.kind === 'calls' ? decision.calls : [];
  const said = decision.kind === 'final' ? decision.text : undefined;
  const made = calls.map(({ name, arguments: sent }) => ({ name, arguments: sent }));
  return JSON.stringify({ kind: decision.kind, answer: said, calls: made }, null, 2);
}

/** Each request brings the same pairs of messages as the one before. */
const saysTheSame = onceEach((was: Message) =>
  onceEach((now: Message) => isDeepStrictEqual(plainMessage(was), plainMessage(now))),
);

/** Whether signed reasoning went back can rest on a secret, which the recording does not have. */
function withRecordedFields(request: ModelRequest, recorded: readonly Message[]): ModelRequest {
  const messages = request.messages.map((message, index) => {
    const was = recorded[index];
    return was?.role === 'assistant' && saysTheSame(was)(message) ? was : message;
  });
  return { ...request, messages };
}

function unreachable(): never {
  throw new Error('A replay answers every call from the recording.');
}

/** Stands in for the model, the tools and the user of one recorded run, while the real loop runs. */
export class RunPlayer {
  readonly #run: RecordedRun;
  readonly #stage: Stage;
  readonly #agent: Agent;
  readonly #stop = new AbortController();
  /** The model calls still to come. */
  readonly #calls: Recorded<EventOf<'model.started'>>[];
  /** By the model call that asked for them. */
  readonly #callsOf: Map<unknown, Recorded<EventOf<'tool.requested'>>[]>;
  readonly #opening: EventOf<'user.message'> | undefined;
  /** What the user did that has not been done again yet. */
  #toRedo: Recorded[];
  #difference: Played['difference'] = null;

  constructor(run: RecordedRun, stage: Stage) {
    this.#run = run;
    this.#stage = stage;
    this.#agent = stage.agentFor(run.started);
    this.#calls = eventsOfType(run.events, 'model.started');
    this.#callsOf = Map.groupBy(eventsOfType(run.events, 'tool.requested'), (call) => call.parent);
    const isNew = (run.started.cause ?? 'message') === 'message';
    this.#opening = isNew ? eventsOfType(run.events, 'user.message')[0] : undefined;
    this.#toRedo = run.events.filter((event) => isUsersDoing(event) && event !== this.#opening);
  }

  async play(): Promise<Played> {
    const { sink, conversation } = this.#stage;
    const { started, events } = this.#run;
    const agent = this.#agent;
    sink.record({ ...started, agent });
    const firstWork = events.find((event) => !isUsersDoing(event))?.seq ?? Infinity;
    this.#redo(({ seq }) => seq < firstWork);

    const ending = await runLoop(
      {
        agent,
        format: FORMATS[agent.format ?? AGENT_DEFAULTS.format],
        model: { complete: async (request, { step }) => this.#reply(request, step) },
        toolbox: { list: async () => this.#tools(), call: unreachable, close: async () => {} },
        sink,
        conversation,
        stopAt: (stop) => this.#stopAt(stop),
        recording: ({ step }) => {
          const { status, failure, result, source } =
            this.#run.find(step, 'tool.ended') ?? unreachable();
          return { status, failure, result, source };
        },
        gate: unreachable,
        stepId: this.#stepId,
        signal: this.#stop.signal,
      },
      this.#opening?.message ?? null,
    );
    const [missed] = this.#calls;
    if (missed && !this.#difference) {
      const after = ending.problem?.message ?? ending.answer ?? '';
      this.#difference = {
        step: missed.step,
        what: 'the run now ends before it',
        before: '',
        after,
      };
    }
    if (!this.#difference) this.#redo(() => true);
    const { status, answer, problem } = eventsOfType(events, 'run.ended')[0] ?? ending;
    const wasCutShort = this.#stop.signal.aborted;
    return {
      ending: wasCutShort ? { status, answer, problem } : ending,
      difference: this.#difference,
    };
  }

  readonly #stepId: StepIds = (of) => {
    if (of.kind !== 'tool') {
      return (of.kind === 'user' ? this.#opening : this.#calls[0])?.step ?? randomUUID();
    }
    const parent = this.#stage.conversation.lastReply?.step;
    const recorded = this.#callsOf.get(parent)?.find((call) => call.callId === of.callId);
    return recorded?.step ?? randomUUID();
  };

  #tools(): ServerTool[] {
    const [next] = this.#calls;
    const servers = serverNames(this.#run.started.agent);
    return next ? this.#stage.toolsAt(next, servers) : [];
  }

  #redo(isDue: (event: Recorded) => boolean): void {
    const due = this.#toRedo.filter(isDue);
    this.#toRedo = this.#toRedo.filter((event) => !due.includes(event));
    for (const event of due) {
      this.#stage.sink.record(
        event.type === 'run.started' ? { ...event, agent: this.#stage.agentFor(event) } : event,
      );
    }
  }

  /** The recording goes no further, or the replay has left it. */
  #end(difference: Played['difference'] = null): never {
    this.#difference ??= difference;
    this.#stop.abort();
    throw this.#stop.signal.reason;
  }

  #reply(request: ModelRequest, step: string): ModelReply {
    const { conversation, onMatch } = this.#stage;
    const started = this.#calls.shift();
    const sent = this.#run.find(step, 'http.request');
    const seen = this.#run.find(step, 'model.context');
    if (started && sent && seen) {
      const body = requestText(withRecordedFields(request, seen.context), this.#agent.model);
      const difference = requestDifference(
        {
          api: this.#run.started.agent.model.api,
          format: started.format,
          tools: seen.tools,
          body: sent.body,
        },
        {
          api: this.#agent.model.api,
          format: this.#agent.format ?? AGENT_DEFAULTS.format,
          tools: conversation.lastTools,
          body,
        },
      );
      if (difference) this.#end({ ...difference, step });
      onMatch(body);
    }
    const failed = this.#run.find(step, 'model.failed');
    if (failed) throw new Error(failed.error);
    return replyOf(this.#run.find(step, 'model.ended') ?? this.#end());
  }

  async #stopAt({ point, step }: Stop): Promise<void> {
    if (point === 'before-model') {
      const next = this.#calls[0] ?? this.#end();
      this.#redo(({ seq }) => seq < next.seq);
    } else if (point === 'after-model' && step !== null) {
      this.#afterModel(step);
    } else if (point === 'before-tool' && step !== null) {
      const ended = this.#run.find(step, 'tool.ended');
      this.#redo(
        (event) => 'step' in event && event.step === step && event.seq < (ended?.seq ?? Infinity),
      );
      if (ended) return;
      const sent = this.#run.find(step, 'tool.started');
      if (sent) this.#stage.sink.record(sent);
      // The calls beside it that did end get to end first.
      await nextTurn();
      this.#end();
    }
  }

  #afterModel(step: string): void {
    const { conversation } = this.#stage;
    const recorded = this.#run.find(step, 'model.ended')?.decision;
    const read = conversation.lastReply?.decision;
    if (recorded && read && gistOf(recorded) !== gistOf(read)) {
      const what = 'the reply is now read differently';
      this.#end({ step, what, before: gistOf(recorded), after: gistOf(read) });
    }
    const [nextWork] = [this.#callsOf.get(step)?.[0], this.#calls[0]]
      .filter((event) => event !== undefined)
      .toSorted((a, b) => a.seq - b.seq);
    this.#redo(
      (event) => 'step' in event && event.step === step && event.seq < (nextWork?.seq ?? Infinity),
    );
    if (!nextWork && conversation.lastReply?.decision.kind === 'calls') this.#end();
  }
}
