// The model and MCP clients take longer to load than the rest of the core, so the first run loads these.

export { Debugger } from '../debug/debugger.ts';
export { editableState } from '../debug/interventions.ts';
export { planFollowUp, planResume } from '../debug/plan-continuation.ts';
export { loadForkPoint, startFork } from '../debug/start-fork.ts';
export { loadConversation } from './load-conversation.ts';
export { planRun } from './run-plan.ts';
export { createTrace, Session } from './session.ts';
