import { formatOf } from '../agent/agent.ts';
import { onceEach } from '../once-each.ts';
import type { EventOf } from '../trace/event.ts';
import type { OfferedTool } from '../trace/tool.ts';
import { fingerprint } from './fingerprint.ts';
import { slot, type Detector, type Watch } from './watch.ts';

/** The latest model call whose context is known. */
interface LastCall {
  step: string;
  messageCount: number;
  toolNames: string[];
  toolsPrint: string;
}

/** What has happened since that call, which can explain a change in the next. */
interface Since {
  userSpoke: boolean;
  userChangedHistory: boolean;
  userChangedSettings: boolean;
  serverListChanged: boolean;
  gotResult: boolean;
}

const NOTHING: Since = {
  userSpoke: false,
  userChangedHistory: false,
  userChangedSettings: false,
  serverListChanged: false,
  gotResult: false,
};

export const MAIN_THREAD = '';

export const lastCall = slot<LastCall | null>('last-call', null);
export const since = slot<Since>('since', NOTHING);
const settings = slot<{ print: string; format: string } | null>('settings', null);

export function happened(watch: Watch, news: Partial<Since>): void {
  since.set(watch, { ...since.get(watch), ...news });
}

export const toolsPrint = onceEach((tools: readonly OfferedTool[]) =>
  fingerprint(tools.map((tool) => [tool.name, tool.description, tool.parameters])),
);

/** Empty when the model was offered none, or the source did not record them. */
export function offeredNames(watch: Watch, modelStep: string | null): string[] {
  if (modelStep === null) return [];
  const last = lastCall.get(watch, threadOf(watch, modelStep));
  if (last?.step === modelStep) return last.toolNames;
  return watch.earlier(modelStep, 'model.context')?.tools.map(({ name }) => name) ?? [];
}

function noteSettings({ agent, template, cause }: EventOf<'run.started'>, watch: Watch): void {
  const now = {
    print: fingerprint([agent, template]),
    format: formatOf(agent),
  };
  const was = settings.get(watch) ?? now;
  settings.set(watch, now);
  const isByHand = cause === 'fork' || cause === 'change';
  if (isByHand || was.format !== now.format) happened(watch, { userChangedHistory: true });
  if (isByHand || was.print !== now.print) happened(watch, { userChangedSettings: true });
}

/** The agent or tool call that a step is part of. Each has a history of its own. */
export function threadOf(watch: Watch, id: string): string {
  const visited = new Set<string>();
  for (let group = watch.step(id)?.group; group !== undefined && !visited.has(group);) {
    const step = watch.step(group);
    if (step?.role !== 'span') return group;
    visited.add(group);
    group = step.group;
  }
  return MAIN_THREAD;
}

function noteCall({ step, context, tools }: EventOf<'model.context'>, watch: Watch): void {
  const toolNames = tools.map(({ name }) => name);
  const call = { step, messageCount: context.length, toolNames, toolsPrint: toolsPrint(tools) };
  since.set(watch, NOTHING);
  lastCall.set(watch, call, threadOf(watch, step));
}

/** Runs last, so that the others can compare a context with the one before it. */
export const trackCalls: Detector = (event, watch) => {
  switch (event.type) {
    case 'run.started':
      return noteSettings(event, watch);
    case 'user.message':
      return happened(watch, { userSpoke: true });
    case 'step.changed':
      return happened(watch, { userChangedHistory: true });
    case 'tool.ended':
      return happened(watch, { gotResult: true });
    case 'model.context':
      return noteCall(event, watch);
    default:
  }
};
