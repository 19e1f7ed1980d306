import { isDeepStrictEqual } from 'node:util';
import { AGENT_DEFAULTS, type Agent, type ModelSettings } from '../../shared/agent/agent.ts';
import { MASK } from '../../shared/agent/masked.ts';
import { InputError } from '../../shared/errors.ts';
import { judge } from '../../shared/experiment/judge.ts';
import type { Arm, Context, FrozenCall } from '../../shared/experiment/plan.ts';
import { renderContext } from '../../shared/experiment/question.ts';
import { keyOfOffered } from '../../shared/experiment/tool-keys.ts';
import { eventsOfType, type EventOf, type Recorded } from '../../shared/trace/event.ts';
import type { OfferedTool, ServerTool } from '../../shared/trace/tool.ts';
import { readAgentFile } from '../agent/agent-file.ts';
import { Conversation, CONVERSATION_EVENT_TYPES } from '../agent/conversation.ts';
import type { Store } from '../store/store.ts';

/** The step of the trace's model call number `call`, counted from 1. */
export async function modelCallStep(store: Store, traceId: string, call: number): Promise<string> {
  const calls = eventsOfType(
    await store.events(traceId, { types: ['model.started'] }),
    'model.started',
  );
  const step = calls[call - 1]?.step;
  if (step === undefined) {
    throw new InputError(`There is no model call ${call}: trace ${traceId} has ${calls.length}.`);
  }
  return step;
}

function serverToolOf({ name, description, parameters, origin }: OfferedTool): ServerTool {
  return origin
    ? { server: origin.server, definition: origin.definition }
    : { server: '', definition: { name, description, inputSchema: parameters } };
}

/** The tools that the model saw, then those that an edit hid from it. */
function toolsAt(earlier: readonly Recorded[], offered: readonly OfferedTool[], agent: Agent) {
  const servers = new Map(
    eventsOfType(earlier, 'discovery.started').map(({ step, server }) => [step, server]),
  );
  const lists = new Map(
    eventsOfType(earlier, 'discovery.ended')
      .filter(({ error }) => error === null)
      .map(({ step, tools }) => [servers.get(step) ?? '', tools]),
  );
  const shown = offered.map(serverToolOf);
  const hidden = [...lists]
    .filter(([server]) => Object.hasOwn(agent.mcpServers ?? {}, server))
    .flatMap(([server, tools]) => tools.map((definition) => ({ server, definition })))
    .filter(({ server, definition: { name } }) =>
      shown.every((tool) => tool.server !== server || tool.definition.name !== name),
    );
  return [...shown, ...hidden];
}

/** The record has no secrets, so settings that held one are read from the agent's file again. */
async function usableModel(model: ModelSettings, agentPath: string | null): Promise<ModelSettings> {
  if (agentPath === null || !JSON.stringify(model).includes(MASK)) return model;
  return readAgentFile(agentPath).then(
    (file) => file.agent.model,
    () => model,
  );
}

function recordedArm({ agent, template }: EventOf<'run.started'>, model: ModelSettings): Arm {
  return {
    label: 'Before',
    model,
    format: agent.format ?? AGENT_DEFAULTS.format,
    system: agent.system,
    template: template ?? undefined,
    edits: agent.edits ?? {},
    timeoutSeconds: agent.timeouts?.modelSeconds,
  };
}

/** All that a model call saw, in a form that can be asked again with other tools or settings. */
export async function freezeCall(store: Store, traceId: string, step: string): Promise<FrozenCall> {
  const trace = await store.get(traceId);
  const own = await store.events(traceId, {
    step,
    types: ['model.started', 'model.context', 'model.ended'],
  });
  const [started] = eventsOfType(own, 'model.started');
  const [seen] = eventsOfType(own, 'model.context');
  const [ended] = eventsOfType(own, 'model.ended');
  if (!started || !seen) throw new InputError('That step is not a model call with a context.');

  const events = await store.events(traceId, {
    types: [
      ...CONVERSATION_EVENT_TYPES,
      'run.started',
      'model.started',
      'discovery.started',
      'discovery.ended',
    ],
  });
  const earlier = events.filter(({ seq }) => seq < started.seq);
  const run = eventsOfType(earlier, 'run.started').at(-1);
  if (!run) throw new InputError("The trace does not record that call's settings.");

  const conversation = new Conversation();
  for (const event of earlier) conversation.apply(event);
  const tools = toolsAt(earlier, seen.tools, run.agent);
  const arm = recordedArm(run, await usableModel(run.agent.model, trace.agentPath));
  const context: Context = {
    history: conversation.history,
    writtenBy: { format: started.format, model: started.model },
    calledAs: seen.tools.map((tool) => [tool.name, keyOfOffered(tool, tools)]),
  };
  const { request, offered } = renderContext(context, arm, tools);
  return {
    traceId,
    step,
    call: eventsOfType(earlier, 'model.started').length + 1,
    title: trace.title,
    context,
    tools,
    arm,
    recordedChoice: ended
      ? judge(ended.decision, { expect: null }, seen.tools, tools).choice
      : null,
    agentPath: trace.agentPath,
    needsConsent: trace.source !== 'run' && arm.model.api !== 'builtin',
    isExact: isDeepStrictEqual(
      [request.messages, offered.map(({ sentAs }) => sentAs)],
      [seen.context, seen.tools.map(({ sentAs }) => sentAs)],
    ),
  };
}
