import type { DEBUG_CALLS } from '../../../shared/api/debug-calls.ts';
import type { Analyses } from '../../analysis/analyses.ts';
import type { ReplayRequest } from '../../analysis/replay-handlers.ts';
import type { HandlersOf, Services } from '../services.ts';

export function debugHandlers(
  services: Services,
  analyses: Analyses,
): HandlersOf<typeof DEBUG_CALLS> {
  const { store, runs, variables } = services;
  return {
    'breakpoints.get': () => store.breakpoints(),
    'breakpoints.set': ({ breakpoints }) => store.setBreakpoints(breakpoints),

    'runs.pause': async ({ id }) => runs.debuggerOf(id).pause(),
    'runs.continue': async ({ id, step, action, interventions }) =>
      runs.debuggerOf(id).continue(step, action, interventions),
    'runs.resume': ({ id, paused }) => runs.resume(id, paused),
    async 'runs.state'({ id, forkAt }) {
      const { editableState, loadConversation, loadForkPoint } =
        await import('../../agent/run-engine.ts');
      const { conversation, tools } = await (forkAt === undefined
        ? loadConversation(store, id)
        : loadForkPoint(store, id, forkAt, true));
      return editableState(conversation, tools);
    },
    'runs.fork': async ({ paused, ...choices }) => ({ id: await runs.fork(choices, paused) }),
    'traces.forks': ({ id }) => store.forksOf(id),

    async 'traces.replay'({ id, agentPath }) {
      const { readPresentAgent } = await import('../../replay/present-agent.ts');
      const present = agentPath === undefined ? null : await readPresentAgent(agentPath, variables);
      return analyses.ask('replay', 'traces.replay', { id, present } satisfies ReplayRequest);
    },
  };
}
