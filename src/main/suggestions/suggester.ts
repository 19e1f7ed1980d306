import { loadTokenCounter } from '../../shared/agent/token-count.ts';
import { messageOf } from '../../shared/errors.ts';
import type { Plan } from '../../shared/experiment/plan.ts';
import type { Sample } from '../../shared/experiment/record.ts';
import { taskCaveats } from '../../shared/suggestion/forecast.ts';
import { gainOf } from '../../shared/suggestion/gain.ts';
import type { Spend, Suggestion } from '../../shared/suggestion/suggestion.ts';
import { armWith, mostRequests, planFor, type Task } from '../../shared/suggestion/task.ts';
import { plural } from '../../shared/text.ts';
import type { Usage } from '../../shared/trace/event.ts';
import { Sampler } from '../experiments/sampler.ts';
import type { Masker } from '../secrets/masker.ts';
import type { Variables } from '../secrets/variables.ts';
import { bestOf, searchDescriptions } from './search.ts';
import { createWriter, type Writer, type WriterSettings } from './writer.ts';

const NOTHING_SPENT = { requests: 0, failed: 0, inputTokens: 0, outputTokens: 0, uncounted: 0 };

function spend(total: Spend, reply: { usage: Usage | null } | null): Spend {
  return {
    requests: total.requests + 1,
    failed: total.failed + Number(reply === null),
    inputTokens: total.inputTokens + (reply?.usage?.inputTokens ?? 0),
    outputTokens: total.outputTokens + (reply?.usage?.outputTokens ?? 0),
    uncounted: total.uncounted + Number(reply?.usage === null),
  };
}

/** One search and its held-out measurement. It changes no agent and runs no tool. */
export class Suggester {
  readonly task: Task;
  readonly #writer: Writer;
  readonly #masker: Masker;
  readonly #samplerFor: (plan: Plan) => Sampler;
  #state: Suggestion;
  #onChange: ((state: Suggestion) => void) | undefined;

  /** Throws an `InputError` for a model, key or address that cannot be used. */
  constructor(
    task: Task,
    writer: WriterSettings,
    variables: Variables,
    secrets: readonly string[] = [],
  ) {
    this.task = task;
    this.#writer = createWriter(writer, variables, secrets);
    this.#samplerFor = (plan) => new Sampler(plan, variables, secrets);
    this.#masker = this.#samplerFor(planFor(task, task.search, [task.baseline])).masker;
    this.#state = {
      tool: task.target.key,
      editKey: task.target.editKey,
      agentPath: task.plan.subject.agentPath ?? null,
      present: task.target.description,
      writer: this.#writer.label,
      rounds: task.rounds,
      seed: task.seed,
      status: 'running',
      problem: null,
      stage: 'baseline',
      searchCases: task.search.length,
      heldOutCases: task.heldOut.length,
      tooFew: task.tooFew,
      baseline: null,
      candidates: [],
      best: null,
      gain: null,
      caveats: taskCaveats(task),
      mostRequests: mostRequests(task),
      spent: { writer: NOTHING_SPENT, model: NOTHING_SPENT },
    };
  }

  get state(): Suggestion {
    return this.#masker.value(this.#state);
  }

  /** Never rejects: a failure or a cancelling is in the result, with all that came before it. */
  async run(signal: AbortSignal, onChange?: (state: Suggestion) => void): Promise<Suggestion> {
    this.#onChange = onChange;
    let ending: Pick<Suggestion, 'status' | 'problem'> = { status: 'done', problem: null };
    try {
      await this.#search(signal);
      await this.#measure(signal);
    } catch (error) {
      ending = signal.aborted
        ? { status: 'cancelled', problem: null }
        : { status: 'stopped', problem: messageOf(error) };
    }
    const { failed } = this.#state.spent.model;
    if (failed > 0) {
      this.#warn(
        'failed-requests',
        `${plural(failed, 'request')} failed, and counted for nothing.`,
      );
    }
    this.#change(ending);
    return this.state;
  }

  #change(fields: Partial<Suggestion>): void {
    this.#state = { ...this.#state, ...fields };
    this.#onChange?.(this.state);
  }

  #warn(code: string, message: string): void {
    this.#change({ caveats: [...this.#state.caveats, { code, severity: 'warning', message }] });
  }

  #spend(who: keyof Suggestion['spent'], reply: { usage: Usage | null } | null): void {
    const { spent } = this.#state;
    this.#change({ spent: { ...spent, [who]: spend(spent[who], reply) } });
  }

  async #ask(plan: Plan, signal: AbortSignal): Promise<Sample[]> {
    const samples: Sample[] = [];
    const { status, problem } = await this.#samplerFor(plan).run(async ({ sample, reply }) => {
      samples.push(sample);
      this.#spend('model', reply && sample);
    }, signal);
    if (status !== 'done') throw new Error(problem ?? status);
    return samples;
  }

  async #write(prompt: string, signal: AbortSignal) {
    try {
      const reply = await this.#writer.write(this.#masker.text(prompt), signal);
      this.#spend('writer', reply);
      return reply;
    } catch (error) {
      if (!signal.aborted) this.#spend('writer', null);
      throw error;
    }
  }

  async #search(signal: AbortSignal): Promise<void> {
    const countTokens = await loadTokenCounter();
    const before = countTokens(this.task.target.description);
    const { writerProblem } = await searchDescriptions(this.task, {
      signal,
      ask: (plan) => this.#ask(plan, signal),
      write: (prompt) => this.#write(prompt, signal),
      onChange: (fields) => {
        const winner = bestOf(fields.candidates ?? this.#state.candidates);
        const best = winner && {
          round: winner.round,
          description: winner.text,
          tokens: { before, after: countTokens(winner.text) },
        };
        this.#change({ ...fields, best: best ?? null });
      },
    });
    if (writerProblem === null) return;
    if (!this.#state.best) throw new Error(writerProblem);
    this.#warn('writer-failed', `The rounds ended early. ${writerProblem}`);
  }

  async #measure(signal: AbortSignal): Promise<void> {
    const { task } = this;
    const { best } = this.#state;
    if (!best || task.heldOut.length === 0) return;
    this.#change({ stage: 'held-out' });
    const plan = planFor(task, task.heldOut, [task.baseline, armWith(task, best.description)]);
    const samples = await this.#ask(plan, signal);
    const gain = gainOf(plan, samples, task.target.key);
    if (!gain) {
      const cause = samples.find(({ choice }) => choice === null)?.label;
      throw new Error(`The held-out requests failed. ${cause}`);
    }
    this.#change({ gain });
  }
}
