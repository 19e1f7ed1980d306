import type { ApproveMode } from '../../shared/agent/agent.ts';
import { InputError } from '../../shared/errors.ts';
import { eventsOfType } from '../../shared/trace/event.ts';
import { isLive } from '../../shared/trace/summary.ts';
import { planOf, planRun, recordedRun, type RunPlan } from '../agent/run-plan.ts';
import type { Variables } from '../secrets/variables.ts';
import type { Store } from '../store/store.ts';

async function runsOf(store: Store, id: string) {
  const trace = await store.get(id);
  const runs = eventsOfType(await store.events(id, { types: ['run.started'] }), 'run.started');
  const latest = runs.at(-1);
  if (trace.agentPath === null || !latest) {
    throw new InputError(
      'This trace was not run here, so it cannot be continued. Fork it with one of your agents.',
    );
  }
  return { trace, agentPath: trace.agentPath, runs, latest };
}

/** Takes the agent file as it is now, unless the user gave this trace settings of its own. */
export async function planFollowUp(
  store: Store,
  id: string,
  variables: Variables,
): Promise<RunPlan> {
  const { agentPath, runs, latest } = await runsOf(store, id);
  return runs.some(({ cause }) => cause === 'fork' || cause === 'change')
    ? planOf(await recordedRun(latest, agentPath), variables)
    : planRun({ agentPath, format: latest.agent.format, approve: latest.approve }, variables);
}

export async function planResume(
  store: Store,
  id: string,
  variables: Variables,
  approve?: ApproveMode,
): Promise<RunPlan> {
  await store.interruptOrphans();
  const { trace, agentPath, latest } = await runsOf(store, id);
  if (isLive(trace)) throw new InputError('This trace is still running.');
  if (trace.status === 'ok') {
    throw new InputError('This run came to its answer, so there is nothing to resume. Fork it.');
  }
  const run = await recordedRun(latest, agentPath);
  return planOf({ ...run, approve: approve ?? run.approve }, variables);
}
