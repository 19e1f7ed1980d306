import { messageOf } from '../../shared/errors.ts';
import type { Arm, Case, Plan } from '../../shared/experiment/plan.ts';
import type { Sample } from '../../shared/experiment/record.ts';
import { tally } from '../../shared/experiment/results.ts';
import { evidenceOf, type Failure } from '../../shared/suggestion/evidence.ts';
import { gainOf } from '../../shared/suggestion/gain.ts';
import { promptOf } from '../../shared/suggestion/prompts.ts';
import { readCandidate, type WriterReply } from '../../shared/suggestion/read-candidate.ts';
import type { Candidate, Score, Suggestion } from '../../shared/suggestion/suggestion.ts';
import { armWith, planFor, type Task } from '../../shared/suggestion/task.ts';
import { writerPrompt, type Attempt } from '../../shared/suggestion/writer-prompt.ts';

export type SearchState = Pick<Suggestion, 'stage' | 'baseline' | 'candidates'>;

export interface SearchParts {
  /** Takes every sample of a plan that has one arm. A rejection ends the search. */
  ask(plan: Plan): Promise<Sample[]>;
  write(prompt: string): Promise<WriterReply>;
  onChange(state: Partial<SearchState>): void;
  signal: AbortSignal;
}

export interface SearchResult {
  candidates: Candidate[];
  /** Why the writer's failure ended the rounds early. */
  writerProblem: string | null;
}

/** The highest score above the present text's. Of equals, the shortest, which costs least. */
export function bestOf<Scored extends Candidate>(all: readonly Scored[]): Scored | undefined {
  // Sums of thirds differ in their last digits.
  const change = ({ score }: Scored) => Math.round((score?.change ?? 0) * 1e9);
  return all
    .filter((candidate) => change(candidate) > 0)
    .toSorted((a, b) => change(b) - change(a) || a.text.length - b.text.length)[0];
}

/** Samples some of the search cases, given in their order, and numbers them as in the whole list. */
async function askSome(task: Task, parts: SearchParts, arm: Arm, cases: Case[]): Promise<Sample[]> {
  if (cases.length === 0) return [];
  const chosen = new Set(cases);
  const places = task.search.flatMap((each, index) => (chosen.has(each) ? [index] : []));
  const samples = await parts.ask(planFor(task, cases, [arm]));
  const [first] = samples;
  if (first && cases.length === task.search.length && tally(samples).answered === 0) {
    throw new Error(`Every request failed. ${first.label}`);
  }
  return samples.map((sample) => ({ ...sample, case: places[sample.case] ?? -1 }));
}

/** Null when no case has an answer under both texts. */
function scoreOf(task: Task, arm: Arm, before: Sample[], after: Sample[]): Score | null {
  const gain = gainOf(
    { cases: task.search, arms: [task.baseline, arm] },
    [...before, ...after.map((sample) => ({ ...sample, arm: 1 }))],
    task.target.key,
  );
  if (!gain) return null;
  const { passed, answered } = gain.after;
  return {
    passed,
    answered,
    change: gain.difference.value,
    fixed: gain.fixed,
    broken: gain.broken,
  };
}

/** The failures go first: a text that helps with none of them is not worth the other requests. */
async function tryOut(
  task: Task,
  parts: SearchParts,
  candidate: Candidate,
  { before, failures }: { before: Sample[]; failures: Failure[] },
): Promise<Attempt> {
  const arm = armWith(task, candidate.text);
  const failing = new Set(failures.map((failure) => failure.case));
  const screened = await askSome(task, parts, arm, [...failing]);
  const early = scoreOf(task, arm, before, screened);
  if (!early || !bestOf([{ ...candidate, score: early }])) {
    const rejection = early
      ? 'It does no better on the failing cases.'
      : `Its requests failed. ${screened[0]?.label ?? ''}`;
    return { ...candidate, rejection, failures: [] };
  }
  const others = task.search.filter((each) => !failing.has(each));
  const after = [...screened, ...(await askSome(task, parts, arm, others))];
  return {
    ...candidate,
    score: scoreOf(task, arm, before, after),
    failures: evidenceOf(task.target.key, task.search, after).failures,
  };
}

/** Proposes and scores rewrites. It never reads the task's held-out cases. */
export async function searchDescriptions(task: Task, parts: SearchParts): Promise<SearchResult> {
  const { target, neighbours, search } = task;
  const before = await askSome(task, parts, task.baseline, search);
  const { passed, answered } = tally(before);
  const evidence = evidenceOf(target.key, search, before);
  parts.onChange({ baseline: { passed, answered, failures: evidence.failures.length } });

  const attempts: Attempt[] = [];
  const candidates = () => attempts.map(({ failures: _failures, ...candidate }) => candidate);
  const hasFailures = () => (bestOf(attempts) ?? evidence).failures.length > 0;
  for (let round = 1; round <= task.rounds && hasFailures(); round++) {
    parts.onChange({ stage: 'writing' });
    let reply: WriterReply;
    try {
      reply = await parts.write(
        writerPrompt({ ...evidence, target, neighbours, passed, attempts }),
      );
    } catch (error) {
      parts.signal.throwIfAborted();
      return { candidates: candidates(), writerProblem: messageOf(error) };
    }
    const read = readCandidate(reply, {
      name: target.name,
      present: target.description,
      earlier: attempts.map(({ text }) => text),
      prompts: search.map(promptOf),
    });
    const candidate = { round, ...read, score: null };
    parts.onChange({ stage: 'scoring', candidates: [...candidates(), candidate] });
    attempts.push(
      candidate.rejection === null
        ? await tryOut(task, parts, candidate, { before, failures: evidence.failures })
        : { ...candidate, failures: [] },
    );
    parts.onChange({ candidates: candidates() });
  }
  return { candidates: candidates(), writerProblem: null };
}
