import { Sampler } from '../../src/main/experiments/sampler.ts';
import type { TakenSample } from '../../src/main/experiments/take-sample.ts';
import { Variables } from '../../src/main/secrets/variables.ts';
import { bestOf, searchDescriptions } from '../../src/main/suggestions/search.ts';
import { createWriter } from '../../src/main/suggestions/writer.ts';
import type { Edits, ModelSettings } from '../../src/shared/agent/agent.ts';
import type { Arm, Case, Plan } from '../../src/shared/experiment/plan.ts';
import { questionAt } from '../../src/shared/experiment/question.ts';
import type { Sample } from '../../src/shared/experiment/record.ts';
import { evidenceOf } from '../../src/shared/suggestion/evidence.ts';
import { splitCases } from '../../src/shared/suggestion/split-cases.ts';
import type { Candidate } from '../../src/shared/suggestion/suggestion.ts';
import { armWith, taskOf } from '../../src/shared/suggestion/task.ts';
import { candidateResult } from '../../src/shared/suggestion/wording.ts';
import type { Usage } from '../../src/shared/trace/event.ts';
import type { Corpus } from './corpus.ts';
import type { Journal } from './journal.ts';

/** Fixed before the first run. A change to any of it makes another measurement. */
export const METHOD = {
  system: 'You are a helpful assistant. Always answer by calling the one tool that fits best.',
  decider: { temperature: 0, seed: 1, max_tokens: 40 },
  writer: { temperature: 0.7, seed: 1, max_tokens: 120 },
  degradedWords: 3,
  splitSeed: 1,
  roundsPerTool: 2,
  /** For all tools together, which bounds the running time. */
  rounds: 5,
};

const TIMEOUT_SECONDS = 1200;
const NEVER = new AbortController().signal;

export interface Bench {
  model: ModelSettings;
  journal: Journal;
  say(line: string): void;
}

export interface Side {
  arm: Arm;
  samples: Sample[];
}

export interface Measurement extends Corpus {
  heldOut: Case[];
  all: { original: Side; degraded: Side };
  held: { original: Side; degraded: Side; suggested: Side };
  searches: { tool: string; candidates: Candidate[] }[];
  /** Of each request that the searches made after the degraded run, which they all start from. */
  usages: (Usage | null)[];
}

function degrade({ tools }: Corpus): Edits {
  return Object.fromEntries(
    tools.map(({ definition: { name, description = '' } }) => [
      name,
      { description: description.split(/\s+/).slice(0, METHOD.degradedWords).join(' ') },
    ]),
  );
}

async function sampleOnce(plan: Plan): Promise<TakenSample> {
  const taken: TakenSample[] = [];
  await new Sampler(plan, new Variables()).run(async (one) => void taken.push(one), NEVER);
  const [only] = taken;
  if (!only?.reply) throw new Error(`A request failed. ${only?.sample.label}`);
  return only;
}

/** One arm's requests go one after another, so that the server reuses the prompt they share. */
async function ask({ journal }: Bench, plan: Plan, onSample?: (sample: Sample) => void) {
  const samples: Sample[] = [];
  for (const [index, each] of plan.cases.entries()) {
    const single = { ...plan, cases: [each] };
    const { request, model } = questionAt(single, { case: 0, arm: 0, repeat: 0 });
    const asked = { model: model.name, params: model.params, expect: each.expect, ...request };
    const { sample } = await journal.once(asked, () => sampleOnce(single));
    onSample?.(sample);
    samples.push({ ...sample, case: index });
  }
  return samples;
}

export async function measure(corpus: Corpus, bench: Bench): Promise<Measurement> {
  const { tools, cases } = corpus;
  const { journal, say } = bench;
  const planOf = (arm: Arm, some: Case[]): Plan => ({
    kind: 'suggestion',
    title: arm.label,
    subject: {},
    tools,
    cases: some,
    arms: [arm],
    samples: 1,
    concurrency: 1,
    shuffle: false,
    seed: 1,
  });
  const run = async (arm: Arm, some: Case[]): Promise<Side> => {
    const samples = await ask(bench, planOf(arm, some));
    return { arm, samples };
  };
  const original: Arm = {
    label: 'Original',
    model: { ...bench.model, params: METHOD.decider },
    format: 'tools',
    system: METHOD.system,
    edits: {},
    timeoutSeconds: TIMEOUT_SECONDS,
  };
  const degraded = { ...original, label: 'Degraded', edits: degrade(corpus) };
  say(`Asking ${cases.length} cases with the original descriptions, then the degraded ones.`);
  const all = { original: await run(original, cases), degraded: await run(degraded, cases) };

  const { search, heldOut } = splitCases(cases, METHOD.splitSeed);
  const start = await run(degraded, search);
  const failuresOf = (tool: string) => evidenceOf(tool, search, start.samples).failures.length;
  const worstFirst = tools
    .map(({ definition }) => definition.name)
    .toSorted((a, b) => failuresOf(b) - failuresOf(a));
  const writer = createWriter(
    {
      model: { ...bench.model, params: METHOD.writer },
      timeouts: { modelSeconds: TIMEOUT_SECONDS },
    },
    new Variables(),
  );

  let current = degraded;
  let roundsLeft = METHOD.rounds;
  const searches: Measurement['searches'] = [];
  const usages: Measurement['usages'] = [];
  for (const tool of worstFirst) {
    const rounds = Math.min(METHOD.roundsPerTool, roundsLeft);
    if (rounds === 0) break;
    const task = taskOf(planOf(current, cases), { tool, rounds, seed: METHOD.splitSeed });
    if (task.tooFew) throw new Error(task.tooFew);
    say(`Searching for a description of ${tool}.`);
    const { candidates, writerProblem } = await searchDescriptions(task, {
      signal: NEVER,
      onChange() {},
      ask: (plan) =>
        ask(bench, plan, ({ usage }) => plan.arms[0] !== task.baseline && usages.push(usage)),
      async write(prompt) {
        const asked = { model: bench.model.name, params: METHOD.writer, prompt };
        const reply = await journal.once(asked, () => writer.write(prompt, NEVER));
        usages.push(reply.usage);
        return reply;
      },
    });
    if (writerProblem) throw new Error(writerProblem);
    for (const each of candidates) say(`${JSON.stringify(each.text)} ${candidateResult(each)}`);
    roundsLeft -= candidates.length;
    searches.push({ tool, candidates });
    const best = bestOf(candidates);
    if (best) current = armWith(task, best.text);
  }

  say(`Asking the ${heldOut.length} held-out cases with the suggested descriptions.`);
  const held = {
    original: await run(original, heldOut),
    degraded: await run(degraded, heldOut),
    suggested: await run({ ...current, label: 'Suggested' }, heldOut),
  };
  return { ...corpus, heldOut, all, held, searches, usages };
}
