import { canonicalJson, isSameJson } from '../catalogue/canonical-json.ts';
import type { JsonObject } from '../json.ts';
import { clip } from '../text.ts';
import type { EventOf } from '../trace/event.ts';
import type { Finding } from '../trace/step.ts';
import { happened, since } from './between-calls.ts';
import { changeEvidence, type Evidence } from './evidence.ts';
import { kind, type Rule } from './rule.ts';
import { slot, type Detector } from './watch.ts';
import { withoutLines } from '../tool-files/implementation.ts';

const MAX_QUOTED_TOOLS = 2;

interface Tool {
  name: string;
  description?: string | undefined;
  /** The rest of its definition. */
  shape: JsonObject;
}

interface ToolList {
  step: string;
  tools: readonly Tool[];
}

/** Each server's latest discovery that gave a list. */
const lastListing = slot<string | null>('last-listing', null);

function toolChange(was: ToolList, now: ToolList): { words: string; evidence: Evidence[] } | null {
  const [old, present] = [was, now].map(
    ({ tools }) => new Map(tools.map((tool) => [tool.name, tool])),
  );
  const changed = now.tools.flatMap((tool) => {
    const before = old?.get(tool.name);
    return before && !isSameJson(before, tool) ? [{ ...tool, before }] : [];
  });
  const groups = [
    ['added', now.tools.filter(({ name }) => !old?.has(name))],
    ['removed', was.tools.filter(({ name }) => !present?.has(name))],
    ['redefined', changed],
  ] as const;
  const words = groups
    .filter(([, tools]) => tools.length > 0)
    .map(([verb, tools]) => `${verb} ${clip(tools.map(({ name }) => name).join(', '), 160)}`)
    .join('; ');
  if (words === '') return null;

  const quoted = changed.slice(0, MAX_QUOTED_TOOLS).flatMap(({ name, before, ...tool }) => {
    const isReworded = before.description !== tool.description;
    const textOf = ({ description = '', shape }: Omit<Tool, 'name'>) =>
      isReworded ? description : canonicalJson(shape);
    const what = `${isReworded ? 'Description' : 'Definition'} of ${clip(name, 80)}`;
    return changeEvidence(what, [was.step, textOf(before)], [now.step, textOf(tool)]);
  });
  const earlier: Evidence = { step: was.step, label: 'The list before', quote: null };
  return { words, evidence: quoted.length > 0 ? quoted : [earlier] };
}

function listed({ step, tools }: EventOf<'discovery.ended'>): ToolList {
  return {
    step,
    tools: tools
      .map(withoutLines)
      .map(({ name, description, ...shape }) => ({ name, description, shape })),
  };
}

/** What a server's own lists show. This needs no model call, so it holds for a tap too. */
const detectListChanges: Detector = (event, watch) => {
  if (event.type !== 'discovery.ended' || event.error !== null) return;
  const started = watch.earlier(event.step, 'discovery.started');
  if (!started) return;
  const { server, reason } = started;
  const previous = lastListing.get(watch, server);
  lastListing.set(watch, event.step, server);
  const was = previous === null ? undefined : watch.earlier(previous, 'discovery.ended');
  const change = was && toolChange(listed(was), listed(event));
  if (!change) return;

  const { userSpoke, userChangedSettings } = since.get(watch);
  happened(watch, { serverListChanged: true });
  if (reason === 'connect' && userChangedSettings) return;
  const isAnnounced = reason === 'list-changed';
  const how = isAnnounced ? 'and announced it' : 'without announcing it';
  watch.report({
    code: 'tools-changed',
    severity: isAnnounced || userSpoke ? 'info' : 'warning',
    message: `The server "${clip(server, 80)}" changed its tools ${how}: ${change.words}.`,
    step: event.step,
    evidence: change.evidence,
  });
};

type Seen = EventOf<'model.context'>;

/** A source may give a call's tools by name alone, which is no change to their definitions. */
const hasDefinitions = ({ tools }: Seen) =>
  tools.some(({ description, parameters }) => description || Object.keys(parameters).length > 0);

/** A change in what the model was offered that no recorded list explains. */
export function offerChange(was: Seen, now: Seen, isMidRun: boolean): Finding[] {
  // No tools at all may mean that they were not recorded.
  if (was.tools.length === 0 || now.tools.length === 0) return [];
  const isComparable = hasDefinitions(was) && hasDefinitions(now);
  const offered = ({ step, tools }: Seen): ToolList => ({
    step,
    tools: tools.map(({ name, description, parameters }) =>
      isComparable ? { name, description, shape: parameters } : { name, shape: {} },
    ),
  });
  const change = toolChange(offered(was), offered(now));
  if (!change) return [];
  const finding: Finding = {
    code: 'tools-changed',
    severity: isMidRun ? 'warning' : 'info',
    message: `The tools on offer changed, and no announcement was recorded: ${change.words}.`,
    step: now.step,
    evidence: change.evidence,
  };
  return [finding];
}

export const toolChanges: Rule = {
  detect: detectListChanges,
  kinds: {
    'tools-changed': kind(
      'Tools changed',
      'Later calls choose from other tools or descriptions than earlier ones did. Check that you expected this change.',
      'fork',
    ),
  },
};
