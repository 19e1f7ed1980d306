import type { CallArguments } from '../../shared/api/contract.ts';
import { InputError } from '../../shared/errors.ts';
import type { ApprovalAnswer } from '../../shared/trace/event.ts';
import type { Debugger } from '../debug/debugger.ts';
import type { ForkChoices } from '../debug/start-fork.ts';
import type { Variables } from '../secrets/variables.ts';
import type { Store } from '../store/store.ts';
import { OpenQuestions } from '../tools/asks/open-questions.ts';
import type { AskUser } from './approval-gate.ts';
import type { Conversation } from './conversation.ts';
import type { RunPlan } from './run-plan.ts';
import type { Opening, Session } from './session.ts';

const IDLE_SESSION_MS = 10 * 60_000;
const MAX_IDLE_SESSIONS = 3;

const loadEngine = () => import('./run-engine.ts');
type Engine = Awaited<ReturnType<typeof loadEngine>>;

interface ActiveRun {
  cancel: AbortController;
  questions: Map<string, (answer: ApprovalAnswer) => void>;
  debugger: Debugger;
  finished: Promise<void>;
}

/** The app's runs: they go on in the background, and are steered through the API. */
export class Runs {
  /** What servers ask, in runs and in calls by hand. */
  readonly questions = new OpenQuestions();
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

  async start({
    prompt,
    rerunOf,
    paused,
    ...choices
  }: CallArguments<'runs.start'>): Promise<string> {
    const engine = await loadEngine();
    const plan = await engine.planRun(choices, this.#variables);
    const id = await engine.createTrace(this.#store, plan, prompt, rerunOf ?? null);
    this.#launch(engine, id, plan, { cause: 'message', prompt }, paused);
    return id;
  }

  async followUp(id: string, prompt: string): Promise<void> {
    const engine = await loadEngine();
    const plan = await engine.planFollowUp(this.#store, id, this.#variables);
    await this.#claim(id);
    this.#launch(engine, id, plan, { cause: 'message', prompt });
  }

  async resume(id: string, paused = false): Promise<void> {
    const engine = await loadEngine();
    const plan = await engine.planResume(this.#store, id, this.#variables);
    await this.#claim(id);
    this.#launch(engine, id, plan, { cause: 'resume' }, paused);
  }

  async fork(choices: ForkChoices, paused = false): Promise<string> {
    const engine = await loadEngine();
    const { id, plan, opening } = await engine.startFork(this.#store, choices, this.#variables);
    this.#launch(engine, id, plan, opening, paused);
    return id;
  }

  debuggerOf(id: string): Debugger {
    return this.#requireActive(id).debugger;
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

  async #claim(id: string): Promise<void> {
    await this.#store.claim(id);
    // The store frees a trace a moment before its run is forgotten here.
    await this.#active.get(id)?.finished;
  }

  #launch(engine: Engine, id: string, plan: RunPlan, opening: Opening, paused = false): void {
    const cancel = new AbortController();
    const questions: ActiveRun['questions'] = new Map();
    const ask: AskUser = ({ step }, lapsed) =>
      new Promise((resolve) => {
        questions.set(step, resolve);
        lapsed.addEventListener('abort', () => questions.delete(step));
      });

    const kept = this.#takeIdle(id);
    const session = kept?.canRun(plan) ? kept : new engine.Session(this.#store, id, plan);
    const debug = new engine.Debugger(this.#store, id, session);
    if (paused) debug.pause();
    const stops = (conversation: Conversation) => debug.stopsFor(conversation);
    const controls = { ask, askForServer: this.questions.ask, signal: cancel.signal, stops };
    // A server with new settings may need the old one's port or files.
    const finished = this.#close(session === kept ? undefined : kept)
      .then(() => session.run(plan, opening, controls))
      .then(
        () => this.#keepIdle(id, session),
        (error: unknown) => {
          this.#onFault(error);
          void this.#close(session);
        },
      )
      .finally(() => this.#active.delete(id));
    this.#active.set(id, { cancel, questions, debugger: debug, finished });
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
