import { isDeepStrictEqual } from 'node:util';
import { AGENT_DEFAULTS, type ModelSettings } from '../../shared/agent/agent.ts';
import { MASK } from '../../shared/agent/masked.ts';
import { InputError } from '../../shared/errors.ts';
import { judge } from '../../shared/experiment/judge.ts';
import type { Arm, Context, FrozenCall } from '../../shared/experiment/plan.ts';
import { renderContext } from '../../shared/experiment/question.ts';
import { keyOfOffered } from '../../shared/experiment/tool-keys.ts';
import { eventsOfType, type EventDraft } from '../../shared/trace/event.ts';
import { readAgentFile } from '../agent/agent-file.ts';
import { loadConversation, withHidden } from '../agent/load-conversation.ts';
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

/** The record has no secrets, so settings that held one are read from the agent's file again. */
async function usableModel(model: ModelSettings, agentPath: string | null): Promise<ModelSettings> {
  if (agentPath === null || !JSON.stringify(model).includes(MASK)) return model;
  return readAgentFile(agentPath).then(
    (file) => file.agent.model,
    () => model,
  );
}

function recordedArm({ agent, template }: EventDraft<'run.started'>, model: ModelSettings): Arm {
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

  const earlier = await loadConversation(store, traceId, ({ seq }) => seq < started.seq);
  const { conversation } = earlier;
  const { run } = conversation;
  if (!run) throw new InputError("The trace does not record that call's settings.");

  const starts = await store.events(traceId, { types: ['model.started'] });
  const tools = withHidden(seen.tools, earlier.tools);
  const arm = recordedArm(run, await usableModel(run.agent.model, trace.agentPath));
  const context: Context = {
    history: conversation.historyFor({ ...started, tools: seen.tools }),
    writtenBy: { format: started.format, model: started.model },
    calledAs: seen.tools.map((tool) => [tool.name, keyOfOffered(tool, tools)]),
  };
  const { request, offered } = renderContext(context, arm, tools);
  return {
    traceId,
    step,
    call: starts.filter(({ seq }) => seq <= started.seq).length,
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
