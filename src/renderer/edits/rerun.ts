import type { ToolEdit } from '../../shared/agent/agent.ts';
import { editOver, isEmptyEdit } from '../../shared/agent/apply-edit.ts';
import { editOf, qualifiedName } from '../../shared/agent/offer-tools.ts';
import { eventsOfType, stepIdOf } from '../../shared/trace/event.ts';
import { textOf } from '../../shared/trace/message.ts';
import type { TraceSummary } from '../../shared/trace/summary.ts';
import type { OfferedTool } from '../../shared/trace/tool.ts';
import { changeAgents, type UsableAgent } from '../agents/agent-queries.ts';
import { call } from '../data/client.ts';
import { withChanges } from '../debug/changed-events.ts';
import { navigate } from '../state/view.ts';

export type ToolOrigin = NonNullable<OfferedTool['origin']>;

/** Sends the trace's first message to the agent as it is now, and opens the comparison. */
export async function runAgain(trace: TraceSummary, agentPath: string): Promise<void> {
  const events = await call('traces.events', {
    id: trace.id,
    types: ['run.started', 'user.message', 'step.changed'],
  });
  const [started] = eventsOfType(events, 'run.started');
  const [first] = eventsOfType(events, 'user.message');
  const changed = withChanges(events.filter((event) => stepIdOf(event) === first?.step));
  const prompt = textOf(eventsOfType(changed, 'user.message')[0]?.message.parts ?? []);
  if (prompt.trim() === '') throw new Error('This trace has no message to send again.');
  // "Never ask" was chosen for one agent, and a trace file cannot choose it for the user.
  const keepsApproval = agentPath === trace.agentPath || started?.approve === 'none';
  const { id } = await call('runs.start', {
    agentPath,
    prompt,
    format: started?.agent.format,
    approve: keepsApproval ? started?.approve : 'safe',
    rerunOf: trace.id,
  });
  navigate({ trace: id, view: 'compare' });
}

export async function saveEdit(
  { path, agent: { edits = {} } }: UsableAgent,
  origin: ToolOrigin,
  wanted: ToolEdit,
  note: string,
): Promise<void> {
  const qualified = qualifiedName(origin);
  const tool = Object.hasOwn(edits, qualified) ? qualified : origin.editKey;
  // An edit under the bare name serves other servers' tools too, so it stays and is overruled.
  const under = editOf(origin, { ...edits, [tool]: {} });
  const edit = editOver(origin.definition, under, wanted);
  await changeAgents(
    call('agents.editTool', {
      path,
      tool,
      edit: isEmptyEdit(edit) ? null : edit,
      note: note.trim() || undefined,
    }),
  );
}
