import type { CountTokens } from '../agent/token-count.ts';
import { planCaveats } from '../experiment/caveats.ts';
import { estimateOf } from '../experiment/estimate.ts';
import type { Case } from '../experiment/plan.ts';
import type { Note } from '../trace/decision.ts';
import { armWith, planFor, type Task } from './task.ts';

/** Sent to the agent's model if every round is scored. The writer's few prompts are not counted. */
export function mostInputTokens(task: Task, countTokens: CountTokens): number {
  const once = (cases: Case[]) =>
    estimateOf(planFor(task, cases, [task.baseline]), countTokens).inputTokens;
  return once(task.search) * (task.rounds + 1) + once(task.heldOut) * 2;
}

/** What would make the result mislead. All of it is known before any request is sent. */
export function taskCaveats(task: Task): Note[] {
  const { baseline, search, heldOut, tooFew } = task;
  const general = planCaveats(planFor(task, [...search, ...heldOut], [baseline]));
  if (tooFew) {
    const message = `${tooFew} The writer sees every case, so no gain can be claimed.`;
    return [{ code: 'no-split', severity: 'warning', message }, ...general];
  }
  const power = planCaveats(planFor(task, heldOut, [baseline, armWith(task, '')]))
    .filter(({ code }) => code === 'too-few')
    .map((note) => ({ ...note, message: `Few cases are held out. ${note.message}` }));
  return [...power, ...general];
}
