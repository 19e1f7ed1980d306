import type { Edits } from '../../shared/agent/agent.ts';
import type { CallArguments } from '../../shared/api/contract.ts';
import { lentTo } from '../../shared/capture/captured-model.ts';
import { UNKNOWN_SERVER } from '../../shared/catalogue/entries.ts';
import {
  FORK_POINT_EVENT_TYPES,
  forkPointAt,
  isInherited,
  type ForkPoint,
} from '../../shared/debug/fork-point.ts';
import type { Intervention } from '../../shared/debug/intervention.ts';
import { InputError } from '../../shared/errors.ts';
import { clip } from '../../shared/text.ts';
import type { EventDraft } from '../../shared/trace/event.ts';
import type { ServerTool } from '../../shared/trace/tool.ts';
import type { Conversation } from '../agent/conversation.ts';
import { loadConversation, withHidden } from '../agent/load-conversation.ts';
import type { Recording } from '../agent/ports.ts';
import { inFormat, planOf, readRun, recordedRun, type WrittenRun } from '../agent/run-plan.ts';
import { TITLE_LENGTH, type Opening } from '../agent/session.ts';
import { Masker } from '../secrets/masker.ts';
import type { Variables } from '../secrets/variables.ts';
import { storeOver, type Store } from '../store/store.ts';
import { capturedStart, type CapturedStart } from './captured-fork.ts';
import { changedSettings, changeEvents } from './interventions.ts';
import { RECORDED_RESULT_EVENT_TYPES, recordedResults } from './recorded-results.ts';

export interface ForkChoices extends Omit<CallArguments<'runs.fork'>, 'paused'> {
  /** Gives the fork's edits from those that it would have had. */
  withEdits?(edits: Edits, tools: ServerTool[]): Edits;
}

/** The conversation that a fork at this step starts from. */
export async function loadForkPoint(store: Store, id: string, step: string, keepsStep: boolean) {
  const steps = await store.steps(id);
  const events = await store.events(id, { types: [...FORK_POINT_EVENT_TYPES] });
  const point = forkPointAt(steps, events, step, keepsStep);
  const stored = await loadConversation(store, id, (event) => isInherited(point, event));
  const { conversation } = stored;
  if (conversation.run) return { point, ...stored, captured: null };
  const captured = await capturedStart(store, id, steps, point);
  conversation.apply({
    type: 'run.started',
    agent: captured.agent,
    template: null,
    approve: 'safe',
  });
  conversation.apply(captured.adoption);
  return { point, conversation, tools: withHidden(captured.adoption.tools, []), captured };
}

/** The prompt and the format stay the captured ones. An agent lends its model and its tools. */
async function capturedRun(store: Store, choices: ForkChoices, start: CapturedStart) {
  const { agentPath, approve } = choices;
  if (agentPath !== undefined) {
    const run = await readRun({ agentPath, approve });
    return { ...run, agent: lentTo(start.agent, run.agent) };
  }
  const { source } = await store.get(choices.id);
  if (!start.knowsModel || (source !== 'proxy' && source !== 'run')) {
    throw new InputError(
      'This trace has no model that you chose. Name one of your agents to go on with.',
    );
  }
  return { agent: start.agent, agentPath: null, fileFormat: undefined, approve };
}

async function baseRun(store: Store, choices: ForkChoices, { run }: Conversation) {
  const { agentPath, approve } = choices;
  if (agentPath !== undefined) return readRun({ agentPath, approve });
  const parent = await store.get(choices.id);
  if (parent.source !== 'run' || !run) {
    throw new InputError(
      'This trace was not run here, so its model and servers are not used unasked. Name one of your agents to go on with.',
    );
  }
  return { ...(await recordedRun(run, parent.agentPath)), approve };
}

function withChoices(run: WrittenRun, choices: ForkChoices, tools: ServerTool[]): WrittenRun {
  const { model = run.agent.model, format, interventions, withEdits } = choices;
  const agent = { ...inFormat(run.agent, format), model, ...changedSettings(interventions) };
  const fileFormat = run.fileFormat ?? run.agent.format;
  return {
    ...run,
    agent: withEdits ? { ...agent, edits: withEdits(agent.edits ?? {}, tools) } : agent,
    fileFormat: fileFormat === agent.format ? undefined : fileFormat,
  };
}

function rerunArguments(kept: Conversation, step: string, given: readonly Intervention[]) {
  const edited = given
    .filter((each) => each.kind === 'arguments')
    .findLast((each) => each.step === step);
  const callId = kept.callAt(step)?.call.callId;
  if (!edited || callId === undefined || !kept.lastReply) return [];
  const change = { kind: 'arguments', callId, arguments: edited.arguments } as const;
  return [{ type: 'step.changed', step: kept.lastReply.step, change }] satisfies EventDraft[];
}

/** A captured tool that no server runs can be answered from the recording alone. */
async function recordingFor(
  store: Store,
  { id, useRecordedResults }: ForkChoices,
  point: ForkPoint,
  { adoptedTools }: Conversation,
): Promise<Recording | null> {
  if (!useRecordedResults && adoptedTools.length === 0) return null;
  const events = await store.events(id, { types: [...RECORDED_RESULT_EVENT_TYPES] });
  const recorded = recordedResults(events, point);
  return (call) =>
    useRecordedResults || call.tool.origin?.server === UNKNOWN_SERVER ? recorded(call) : null;
}

function rememberingReads(store: Store): Store {
  const answers = new Map<string, Promise<unknown>>();
  return storeOver((name, args) => {
    const key = JSON.stringify([name, args]);
    const answer: Promise<unknown> =
      answers.get(key) ?? Reflect.apply(store[name], undefined, args);
    answers.set(key, answer);
    return answer;
  });
}

/** Makes the new trace, which this process then owns. A refusal leaves nothing behind. */
export async function startFork(store: Store, choices: ForkChoices, variables: Variables) {
  const { id: parentId, interventions } = choices;
  // The fork is looked at with its step and without, and the parent is read once for both.
  const reads = rememberingReads(store);
  const kept = await loadForkPoint(reads, parentId, choices.step, true);
  const { step } = kept.point;
  const isAboutStep = (each: Intervention) => 'step' in each && each.step === step;
  const keepsStep = interventions.some((each) => isAboutStep(each) && each.kind !== 'arguments');
  const { point, conversation, tools, captured } = keepsStep
    ? kept
    : await loadForkPoint(reads, parentId, step, false);
  if (conversation.turns.length === 0)
    throw new InputError('There is no message before that step.');

  const others = interventions.filter((each) => !(isAboutStep(each) && each.kind === 'arguments'));
  const calls = conversation.lastReply?.calls ?? [];
  const isBeforeModel =
    calls.every(({ result }) => result) && !(keepsStep && conversation.lastReply?.step === step);
  const changes = [
    ...(captured ? [captured.adoption] : []),
    ...changeEvents(conversation, others, isBeforeModel),
    ...(keepsStep ? [] : rerunArguments(kept.conversation, step, interventions)),
  ];
  const base = await (captured
    ? capturedRun(store, choices, captured)
    : baseRun(store, choices, conversation));
  const run = withChoices(base, choices, tools);
  const plan = planOf(run, variables);
  const recording = await recordingFor(store, choices, point, conversation);

  const firstMessage = interventions.findLast(
    (each) => each.kind === 'message' && each.step === conversation.turns[0]?.step,
  );
  const title =
    firstMessage?.kind === 'message'
      ? clip(new Masker(plan.secrets).text(firstMessage.text), TITLE_LENGTH)
      : (await store.get(parentId)).title;
  const id = await store.fork(parentId, { point, title, agentPath: plan.agentPath });
  return { id, plan, opening: { cause: 'fork', changes, recording } satisfies Opening };
}
