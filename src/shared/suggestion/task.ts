import { BUILTIN_MODEL_LABEL, type ModelSettings } from '../agent/agent.ts';
import { offerTools } from '../agent/offer-tools.ts';
import { InputError } from '../errors.ts';
import { mergeEdits } from '../experiment/merge-edits.ts';
import { MAX_REQUESTS, type Arm, type Case, type Plan } from '../experiment/plan.ts';
import { findToolKey, keyOfOffered } from '../experiment/tool-keys.ts';
import { FORMATS } from '../formats/registry.ts';
import { clip } from '../text.ts';
import type { ServerTool, ToolSignature } from '../trace/tool.ts';
import { splitCases, whyTooFew, type Split } from './split-cases.ts';
import type { SearchSettings } from './suggestion.ts';

/** A tool as the baseline offers it. */
export interface ShownTool extends ToolSignature {
  key: string;
  editKey: string;
}

/** All that a search needs, settled before any request is sent. */
export interface Task extends Split {
  /** Its first arm is the agent as it is now. */
  plan: Plan;
  baseline: Arm;
  target: ShownTool;
  neighbours: ShownTool[];
  rounds: number;
  seed: number;
  tooFew: string | null;
}

export function baselineOf({ arms: [baseline] }: Plan): Arm {
  if (!baseline) throw new RangeError('The plan has no arm.');
  return baseline;
}

function shownIn(tools: readonly ServerTool[], { edits, format }: Arm): ShownTool[] {
  return offerTools(tools, edits, FORMATS[format]).map((tool) => ({
    name: tool.name,
    description: tool.description,
    parameters: tool.parameters,
    key: keyOfOffered(tool, tools),
    editKey: tool.origin?.editKey ?? tool.name,
  }));
}

/** The lists of tools that the cases offer, the agent's own first, each with its cases. */
function offersOf(plan: Plan) {
  const lists = new Set([plan.tools, ...plan.cases.flatMap(({ tools }) => (tools ? [tools] : []))]);
  return [...lists]
    .map((tools) => ({
      tools,
      shown: shownIn(tools, baselineOf(plan)),
      cases: plan.cases.filter((each) => (each.tools ?? plan.tools) === tools),
    }))
    .filter(({ cases }) => cases.length > 0);
}

function distinct(tools: readonly ShownTool[]): ShownTool[] {
  const seen = new Set<string>();
  return tools.filter(({ key }) => !seen.has(key) && seen.add(key));
}

/** Every tool that some case offers. */
export function shownTools(plan: Plan): ShownTool[] {
  return distinct(offersOf(plan).flatMap(({ shown }) => shown));
}

/** Retries aside. A search that ends early sends fewer. */
export function mostRequests({ plan, search, heldOut, rounds }: Task): number {
  return rounds + plan.samples * (search.length * (rounds + 1) + heldOut.length * 2);
}

/** Throws an `InputError` for a tool that no case offers, or a search that is too large. */
export function taskOf(plan: Plan, { tool, rounds, seed }: SearchSettings): Task {
  const baseline = baselineOf(plan);
  const offers = offersOf(plan);
  const all = distinct(offers.flatMap(({ shown }) => shown));
  const key = offers.map(({ tools }) => findToolKey(tool, tools, [baseline.edits])).find(Boolean);
  const target = all.find((shown) => shown.key === key);
  if (!target) {
    const cause = key ? `The agent hides ${key}` : `No case offers a tool "${clip(tool, 80)}"`;
    const names = clip(all.map((shown) => shown.key).join(', '), 400) || 'none';
    throw new InputError(`${cause}. The tools are: ${names}.`);
  }
  // The description cannot matter to a case that does not offer the tool.
  const reached = offers.filter(({ shown }) =>
    shown.some(({ editKey }) => editKey === target.editKey),
  );
  const reachedCases = new Set(reached.flatMap(({ cases }) => cases));
  const cases = plan.cases.filter((each) => reachedCases.has(each));
  const tooFew = whyTooFew(cases, target.key);
  const split = tooFew ? { search: cases, heldOut: [] } : splitCases(cases, seed);
  const neighbours = distinct(reached.flatMap(({ shown }) => shown)).filter(
    (shown) => shown.key !== target.key,
  );
  const task = { plan, baseline, target, neighbours, rounds, seed, tooFew, ...split };
  if (mostRequests(task) > MAX_REQUESTS) {
    throw new InputError(
      `This could send more than the limit of ${MAX_REQUESTS.toLocaleString('en-US')} requests. Use fewer rounds, samples or cases.`,
    );
  }
  return task;
}

export function armWith({ baseline, target }: Task, description: string): Arm {
  const edits = mergeEdits(baseline.edits, { [target.editKey]: { description } });
  return { ...baseline, label: 'Suggested', edits };
}

export function planFor({ plan, target }: Task, cases: Case[], arms: Arm[]): Plan {
  return { ...plan, kind: 'suggestion', title: `Description of ${target.key}`, cases, arms };
}

/** Null when this model can be the writer. */
export function whyCannotWrite({ api }: ModelSettings): string | null {
  return api === 'builtin'
    ? `The writer must be a language model, and ${BUILTIN_MODEL_LABEL} cannot write.`
    : null;
}
