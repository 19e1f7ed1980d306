import { eventsOfType, stepIdOf } from '../../shared/trace/event.ts';
import { textOf } from '../../shared/trace/message.ts';
import type { TraceSummary } from '../../shared/trace/summary.ts';
import { call } from '../data/client.ts';
import { withChanges } from '../debug/changed-events.ts';
import { navigate } from '../state/view.ts';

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
