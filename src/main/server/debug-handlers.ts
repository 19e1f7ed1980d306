import type { DEBUG_CALLS } from '../../shared/api/debug-calls.ts';
import { loadConversation } from '../agent/load-conversation.ts';
import { editableState } from '../debug/interventions.ts';
import { loadForkPoint } from '../debug/start-fork.ts';
import { readPresentAgent } from '../replay/present-agent.ts';
import { REPLAY_EVENT_TYPES } from '../replay/recorded-run.ts';
import { replay } from '../replay/replay.ts';
import type { HandlersOf, Services } from './services.ts';

export function debugHandlers(services: Services): HandlersOf<typeof DEBUG_CALLS> {
  const { store, runs, variables } = services;
  return {
    'breakpoints.get': () => store.breakpoints(),
    'breakpoints.set': ({ breakpoints }) => store.setBreakpoints(breakpoints),

    'runs.pause': async ({ id }) => runs.debuggerOf(id).pause(),
    'runs.continue': async ({ id, step, action, interventions }) =>
      runs.debuggerOf(id).continue(step, action, interventions),
    'runs.resume': ({ id, paused }) => runs.resume(id, paused),
    async 'runs.state'({ id, forkAt }) {
      const { conversation, tools } = await (forkAt === undefined
        ? loadConversation(store, id)
        : loadForkPoint(store, id, forkAt, true));
      return editableState(conversation, tools);
    },
    'runs.fork': async ({ paused, ...choices }) => ({ id: await runs.fork(choices, paused) }),
    'traces.forks': ({ id }) => store.forksOf(id),

    async 'traces.replay'({ id, agentPath }) {
      const present = agentPath === undefined ? null : await readPresentAgent(agentPath, variables);
      return (await replay(await store.events(id, { types: [...REPLAY_EVENT_TYPES] }), present))
        .result;
    },
  };
}
