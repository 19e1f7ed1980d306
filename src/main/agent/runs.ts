import type { CallArguments } from '../../shared/api/contract.ts';
import { InputError } from '../../shared/errors.ts';
import { eventsOfType, type ApprovalAnswer } from '../../shared/trace/event.ts';
import type { Variables } from '../secrets/variables.ts';
import type { Store } from '../store/store.ts';
import type { AskUser } from './approval-gate.ts';
import { planRun, type RunPlan } from './run-plan.ts';
import { createTrace, Session } from './session.ts';

const IDLE_SESSION_MS = 10 * 60_000;
const MAX_IDLE_SESSIONS = 3;

interface ActiveRun {
  cancel: AbortController;
  questions: Map<string, (answer: ApprovalAnswer) => void>;
  finished: Promise<void>;
}

/** The app's runs: they go on in the background, and are steered through the API. */
export class Runs {
  readonly #store: Store;
  readonly #variables: Variables;
  readonly #onFault: (error: unknown) => void;
  readonly #active = new Map<string, ActiveRun>();
  /** Oldest first. */
  readonly #idle = new Map<string, { session: Session; timer: NodeJS.Timeout }>();
  readonly #closing = new Set<Promise<void>>();

  constructor(store: Store, variables: Variables, onFault: (error: unknown) => void) {
    this.#store = store;
    this.#variables = variables;
    this.#onFault = onFault;
  }

  activeIds(): string[] {
    return [...this.#active.keys()];
  }

  async start({ prompt, rerunOf, ...choices }: CallArguments<'runs.start'>): Promise<string> {
    const plan = await planRun(choices, this.#variables);
    const id = await createTrace(this.#store, plan, prompt, rerunOf ?? null);
    this.#launch(id, plan, prompt);
    return id;
  }

  /** Takes the agent file as it is now, in the format and approval mode of the trace. */
  async followUp(id: string, prompt: string): Promise<void> {
    const { agentPath } = await this.#store.get(id);
    const started = eventsOfType(
      await this.#store.events(id, { types: ['run.started'] }),
      'run.started',
    ).at(-1);
    if (agentPath === null || !started) {
      throw new InputError(
        'This trace was not run here, so it cannot be continued. Run it again instead.',
      );
    }
    const choices = { agentPath, format: started.agent.format, approve: started.approve };
    const plan = await planRun(choices, this.#variables);
    await this.#store.claim(id);
    this.#launch(id, plan, prompt);
  }

  approve(id: string, step: string, answer: ApprovalAnswer): void {
    const resolve = this.#requireActive(id).questions.get(step);
    if (!resolve) throw new InputError('This call is no longer waiting for approval.');
    resolve(answer);
  }

  async cancel(id: string): Promise<void> {
    const run = this.#requireActive(id);
    run.cancel.abort();
    await run.finished;
  }

  /** Stops whatever this core still does for the trace. */
  async release(id: string): Promise<void> {
    if (this.#active.has(id)) await this.cancel(id);
    await this.#close(this.#takeIdle(id));
  }

  async close(): Promise<void> {
    await Promise.all([...this.#active.keys(), ...this.#idle.keys()].map((id) => this.release(id)));
    await Promise.all(this.#closing);
  }

  #requireActive(id: string): ActiveRun {
    const run = this.#active.get(id);
    if (!run)
      throw new InputError(
        'This trace is not running here. It has ended, or another process runs it.',
      );
    return run;
  }

  #launch(id: string, plan: RunPlan, prompt: string): void {
    const cancel = new AbortController();
    const questions: ActiveRun['questions'] = new Map();
    const ask: AskUser = ({ step }, lapsed) =>
      new Promise((resolve) => {
        questions.set(step, resolve);
        lapsed.addEventListener('abort', () => questions.delete(step));
      });

    const kept = this.#takeIdle(id);
    const session = kept?.canRun(plan) ? kept : new Session(this.#store, id, plan);
    // A server with new settings may need the old one's port or files.
    const finished = this.#close(session === kept ? undefined : kept)
      .then(() => session.run(plan, prompt, { ask, signal: cancel.signal }))
      .then(
        () => this.#keepIdle(id, session),
        (error: unknown) => {
          this.#onFault(error);
          void this.#close(session);
        },
      )
      .finally(() => this.#active.delete(id));
    this.#active.set(id, { cancel, questions, finished });
  }

  #keepIdle(id: string, session: Session): void {
    const timer = setTimeout(() => void this.#close(this.#takeIdle(id)), IDLE_SESSION_MS);
    this.#idle.set(id, { session, timer });
    for (const oldest of [...this.#idle.keys()].slice(0, -MAX_IDLE_SESSIONS)) {
      void this.#close(this.#takeIdle(oldest));
    }
  }

  #takeIdle(id: string): Session | undefined {
    const idle = this.#idle.get(id);
    clearTimeout(idle?.timer);
    this.#idle.delete(id);
    return idle?.session;
  }

  async #close(session: Session | undefined): Promise<void> {
    if (!session) return;
    const closed = session.close().catch(this.#onFault);
    this.#closing.add(closed);
    await closed;
    this.#closing.delete(closed);
  }
}
