import type { FormatId } from '../../../shared/agent/agent.ts';
import { FORMATS } from '../../../shared/formats/registry.ts';
import { isJsonObject } from '../../../shared/json.ts';
import { clip, plural } from '../../../shared/text.ts';
import { callLabel } from '../../../shared/trace/labels.ts';
import type { MadeCall } from './conversation.ts';
import type { Option, Plan, PlannedCall, Weighing } from './plan.ts';

const SHOWN_OPTIONS = 3;
const QUOTE_LENGTH = 1500;
const DISCLAIMER = '*I am a stand-in that matches words, not a language model.*';

export interface Wording {
  reasoning?: string;
  text?: string;
  calls: PlannedCall[];
}

function describeOption({ profile, score, words, filling }: Option): string {
  const lack = filling.ok ? '' : `, but I found no value for its ${filling.missing}`;
  return `${profile.tool.name} scores ${score.toFixed(2)} on ${words.join(', ')}${lack}`;
}

function describeWeighing({ options, chosen }: Weighing): string {
  if (options.length === 0) return "No tool's description shares a word with the request.";
  const shown = options.filter((option, index) => index < SHOWN_OPTIONS || option === chosen);
  const rest = options.length <= SHOWN_OPTIONS ? ' No other tool matches.' : '';
  const choice = chosen ? ` I pick ${chosen.profile.tool.name}.` : '';
  return `${shown.map(describeOption).join('; ')}.${rest}${choice}`;
}

function thoughtOf({ weighings, calls, made }: Plan): string {
  const latest = weighings.at(-1);
  if (calls.length === 0 && made.length > 0)
    return `I have ${plural(made.length, 'result')} to quote, and nothing left to call.`;
  return latest ? describeWeighing(latest) : 'The request has no words to match.';
}

function quote({ name, arguments: values, result = '' }: MadeCall): string {
  const label = callLabel({
    name,
    arguments: isJsonObject(values) ? values : null,
    argumentsText: '',
  });
  const shown =
    result.length > QUOTE_LENGTH ? `${result.slice(0, QUOTE_LENGTH).toWellFormed()}…` : result;
  const lines = (shown.trim() || '(nothing)')
    .split(/\r\n|[\r\n\u2028\u2029]/)
    .map((line) => `> ${line}`);
  // Two spaces keep a line break in Markdown.
  return `The call \`${label.replaceAll('`', "'")}\` returned:\n\n${lines.join('  \n')}`;
}

function excuse({ clause, options: [best] }: Weighing): string {
  const asked = `“${clip(clause.text, 80)}”`;
  return best && !best.filling.ok
    ? `${best.profile.tool.name} matches ${asked}, but I found no value for its ${best.filling.missing} there.`
    : `No tool matched ${asked}.`;
}

function answerOf({ weighings, made, limit }: Plan): string {
  const excuses = weighings
    .filter(({ chosen }) => !chosen)
    .slice(0, SHOWN_OPTIONS)
    .map(excuse);
  const said = [...made.map(quote), ...excuses, ...(limit ? [limit] : [])];
  return [...(said.length > 0 ? said : ['No tool matched.']), DISCLAIMER].join('\n\n');
}

/** Puts a plan in the words of a format. The text formats make one call at a time. */
export function wordingOf(plan: Plan, format: FormatId): Wording {
  const thought = thoughtOf(plan);
  const [call] = plan.calls;
  if (format === 'tools')
    return { reasoning: thought, calls: plan.calls, text: call ? undefined : answerOf(plan) };
  const { writeCall, writeAnswer } = FORMATS[format];
  const text = call
    ? writeCall(thought, call.name, call.arguments)
    : writeAnswer(thought, answerOf(plan));
  return { text, calls: [] };
}
