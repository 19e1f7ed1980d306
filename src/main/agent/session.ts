import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { AGENT_DEFAULTS } from '../../shared/agent/agent.ts';
import { FORMATS } from '../../shared/formats/registry.ts';
import { clip } from '../../shared/text.ts';
import { stepIdOf, type EventDraft } from '../../shared/trace/event.ts';
import { foldStep } from '../../shared/trace/fold.ts';
import { textMessage } from '../../shared/trace/message.ts';
import { isOpen, type Step } from '../../shared/trace/step.ts';
import { modelOf } from '../models/create-model.ts';
import { Masker } from '../secrets/masker.ts';
import type { Store } from '../store/store.ts';
import { NOBODY, type AskForServer } from '../tools/asks/host.ts';
import { samplingModel } from '../tools/asks/sampling-model.ts';
import { createToolbox } from '../tools/toolbox.ts';
import { withAdoptedTools } from './adopted-tools.ts';
import { createApprovalGate, type AskUser } from './approval-gate.ts';
import { Conversation } from './conversation.ts';
import { loadConversation } from './load-conversation.ts';
import { runLoop } from './loop.ts';
import type { EventSink, Recording, Stops, Toolbox } from './ports.ts';
import { Recorder } from './recorder.ts';
import { startEvent, type RunPlan } from './run-plan.ts';

export const TITLE_LENGTH = 120;

export interface RunControls {
  ask: AskUser | null;
  /** Without it, servers' questions are declined. */
  askForServer?: AskForServer | null;
  signal: AbortSignal;
  /** Without it, the run never pauses. */
  stops?(conversation: Conversation): Stops;
}

/** How a run begins. */
export type Opening =
  | { cause: 'message'; prompt: string }
  | { cause: 'resume' }
  | { cause: 'fork'; changes: EventDraft[]; recording: Recording | null };

export function createTrace(
  store: Store,
  plan: RunPlan,
  prompt: string,
  rerunOf: string | null,
): Promise<string> {
  const title = clip(new Masker(plan.secrets).text(prompt), TITLE_LENGTH);
  return store.create({ title, agentPath: plan.agentPath, rerunOf });
}

const connectionSettings = ({ agent, baseFolder, secrets }: RunPlan) => [
  agent.mcpServers,
  agent.timeouts?.toolSeconds,
  baseFolder,
  secrets,
];

/** One trace's recorder and servers. It outlives a run, so a follow-up finds the servers' state. */
export class Session implements EventSink {
  readonly #store: Store;
  readonly #traceId: string;
  readonly #firstPlan: RunPlan;
  readonly #recorder: Recorder;
  readonly #toolbox: Toolbox;
  readonly #openSteps = new Map<string | null, Step>();
  #conversation = new Conversation();
  #host = NOBODY;

  constructor(store: Store, traceId: string, plan: RunPlan) {
    this.#store = store;
    this.#traceId = traceId;
    this.#firstPlan = plan;
    this.#recorder = new Recorder(
      (events) => store.append(traceId, events),
      new Masker(plan.secrets),
    );
    this.#toolbox = createToolbox({
      servers: plan.agent.mcpServers ?? {},
      baseFolder: plan.baseFolder,
      sink: this,
      host: () => this.#host,
      toolTimeoutMs: (plan.agent.timeouts?.toolSeconds ?? AGENT_DEFAULTS.toolTimeoutSeconds) * 1000,
    });
  }

  canRun(plan: RunPlan): boolean {
    return isDeepStrictEqual(connectionSettings(plan), connectionSettings(this.#firstPlan));
  }

  record(event: EventDraft): void {
    const recorded = { ...event, at: null, seq: 0 };
    const step = foldStep(this.#openSteps.get(stepIdOf(recorded)), recorded);
    if (step && isOpen(step)) this.#openSteps.set(step.id, step);
    else if (step) this.#openSteps.delete(step.id);
    this.#conversation.apply(event);
    this.#recorder.record(event);
  }

  committed(): Promise<void> {
    return this.#recorder.committed();
  }

  /** This process must own the trace. Rejects only when the run could not be recorded. */
  async run(plan: RunPlan, opening: Opening, controls: RunControls): Promise<void> {
    const model = samplingModel(plan.agent.model, () => plan);
    this.#host = { ask: controls.askForServer ?? null, model };
    try {
      await this.#run(plan, opening, controls);
    } catch (error) {
      await this.#store.interrupt(this.#traceId).catch(() => undefined);
      throw error;
    }
  }

  async #run(plan: RunPlan, opening: Opening, { ask, signal, stops }: RunControls): Promise<void> {
    const { agent, approve } = plan;
    const format = FORMATS[plan.format];
    const { conversation } = await loadConversation(this.#store, this.#traceId);
    this.#conversation = conversation;
    const model = modelOf(plan, format.id);
    const gate = createApprovalGate({ agent, mode: approve, ask, conversation, sink: this });

    const fork = opening.cause === 'fork' ? opening : null;
    for (const event of [startEvent(plan, opening.cause), ...(fork?.changes ?? [])]) {
      this.record(event);
    }
    const ending = await runLoop(
      {
        agent,
        format,
        model,
        toolbox: withAdoptedTools(this.#toolbox, () => conversation.adoptedTools),
        sink: this,
        conversation,
        stopAt: stops?.(conversation) ?? (async () => {}),
        recording: fork?.recording ?? (() => null),
        gate,
        stepId: () => randomUUID(),
        signal,
      },
      opening.cause === 'message' ? textMessage('user', opening.prompt) : null,
    );
    for (const { id } of this.#openSteps.values()) {
      this.record({ type: 'step.abandoned', step: id, status: 'cancelled' });
    }
    this.record({ type: 'run.ended', ...ending });
    await this.committed();
  }

  async close(): Promise<void> {
    await this.#toolbox.close();
    // Only the servers' last words can be left, and the trace may be deleted by now.
    await this.committed().catch(() => undefined);
  }
}
