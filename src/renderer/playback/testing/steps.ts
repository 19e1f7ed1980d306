import * as fc from 'fast-check';
import type { Step, StepKind } from '../../../shared/trace/step.ts';

/** A step that ran from `startedAt` to `endedAt`. Without an end it is still open. */
export function step(
  id: string,
  kind: StepKind,
  [startedAt, endedAt]: [number | null, (number | null)?],
  rest: Partial<Step> = {},
): Step {
  const open = kind === 'approval' || kind === 'pause' ? 'waiting' : 'running';
  return {
    id,
    kind,
    parent: null,
    firstSeq: 0,
    lastSeq: 0,
    status: endedAt === undefined ? open : 'ok',
    name: id,
    label: id,
    outcome: null,
    decision: null,
    startedAt,
    activeAt: null,
    endedAt: endedAt ?? null,
    usage: null,
    retries: [],
    progress: [],
    findings: [],
    ...rest,
  };
}

/** Two calls at once, of which the first waits a minute for approval. */
export const APPROVED_RUN = [
  step('ask', 'user', [0, 0]),
  step('connect', 'discovery', [1, 100]),
  step('decide', 'model', [100, 300], { activeAt: 180, decision: 'calls' }),
  step('save', 'tool', [301, 60_500], { parent: 'decide', activeAt: 60_400, outcome: 'Saved' }),
  step('look', 'tool', [302, 400], { parent: 'decide', activeAt: 303 }),
  step('allow', 'approval', [304, 60_400], { parent: 'save' }),
  step('answer', 'model', [60_500, 61_000], { activeAt: 60_600, decision: 'final' }),
];

const turn = fc.record({ calls: fc.array(fc.boolean(), { maxLength: 4 }), relists: fc.boolean() });

/** Traces of any shape that the loop can give. Each boolean says whether a call is held. */
export const anyRun = fc.array(turn, { minLength: 1, maxLength: 8 }).map((turns) => {
  const steps: Step[] = [];
  const add = (kind: StepKind, rest: Partial<Step> = {}) => {
    const at = steps.length;
    steps.push(step(`${kind} ${at}`, kind, [at, at + 1], rest));
    return `${kind} ${at}`;
  };
  for (const { calls, relists } of turns) {
    if (steps.length === 0 || steps.at(-1)?.decision === 'final') add('user');
    if (relists) add('discovery');
    const parent = add('model', { decision: calls.length > 0 ? 'calls' : 'final' });
    const tools = calls.map(() => add('tool', { parent }));
    for (const tool of tools.filter((_, index) => calls[index])) add('approval', { parent: tool });
  }
  return steps;
});
