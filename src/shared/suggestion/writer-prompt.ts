import { parameterDescriptions } from '../agent/apply-edit.ts';
import type { Case } from '../experiment/plan.ts';
import { NO_CALL, UNPARSED } from '../experiment/tool-keys.ts';
import { clip } from '../text.ts';
import type { Evidence, Failure } from './evidence.ts';
import { promptOf } from './prompts.ts';
import type { Candidate } from './suggestion.ts';
import type { ShownTool } from './task.ts';

const MAX_NEIGHBOURS = 12;
const MAX_PARAMETERS = 20;
const MAX_FAILURES = 12;
const MAX_EXAMPLES = 4;
const MAX_QUOTED_LENGTH = 400;
const MIN_WORD_LIMIT = 60;

export const WRITER_ROLE =
  "You write the descriptions of an AI assistant's tools. The assistant decides which tool to call for a request by reading them.";

export interface Attempt extends Candidate {
  /** Those that it left or caused. Empty when it got no score. */
  failures: Failure[];
}

/** It has no place for a held-out case. */
export interface Briefing extends Evidence {
  target: ShownTool;
  neighbours: readonly ShownTool[];
  /** How the present text did. */
  passed: number;
  attempts: readonly Attempt[];
}

const quoted = (text: string) => JSON.stringify(clip(text, MAX_QUOTED_LENGTH));

function list(heading: string, items: readonly string[]): string {
  return items.length > 0 ? [heading, ...items.map((item) => `- ${item}`)].join('\n') : '';
}

function request(each: Case): string {
  const last = each.history.at(-1);
  const calls = last?.kind === 'reply' && last.decision.kind === 'calls' ? last.decision.calls : [];
  const after =
    calls.length > 0 ? `, after ${calls.map(({ name }) => name).join(' and ')} ran` : '';
  return quoted(promptOf(each)) + after;
}

function failureLine({ case: each, choice }: Failure, { target, neighbours }: Briefing): string {
  const nameOf = (key: string | null) =>
    key === null || key === NO_CALL
      ? 'no tool'
      : (neighbours.find((tool) => tool.key === key)?.name ?? clip(key, 80));
  if (each.expect !== target.key) return `${request(each)} (this needs ${nameOf(each.expect)})`;
  if (choice === target.key) return `${request(each)} (it sent the wrong arguments)`;
  return `${request(each)} (${choice === UNPARSED ? 'it made no valid call' : `it called ${nameOf(choice)}`})`;
}

/** The tools that were confused with the target come first, so that a long list keeps them. */
function neighbourLines({ neighbours, failures, attempts }: Briefing): string[] {
  const confused = new Set(
    [...failures, ...attempts.flatMap((attempt) => attempt.failures)].flatMap((failure) => [
      failure.choice,
      failure.case.expect,
    ]),
  );
  return neighbours
    .toSorted((a, b) => Number(confused.has(b.key)) - Number(confused.has(a.key)))
    .slice(0, MAX_NEIGHBOURS)
    .map(({ name, description }) => `${name}: ${clip(description, MAX_QUOTED_LENGTH)}`);
}

function attemptLine({ text, rejection, score, failures }: Attempt, briefing: Briefing): string {
  // A small model copies what it is shown, so a rejected text is only hinted at.
  if (!score) return `${JSON.stringify(clip(text, 80))} was rejected. ${rejection ?? ''}`;
  const wrong = failures
    .slice(0, MAX_EXAMPLES)
    .map((failure) => `\n  Wrong with it: ${failureLine(failure, briefing)}`);
  return `${JSON.stringify(text)} got ${score.passed} of ${score.answered} right; the present description gets ${briefing.passed}.${wrong.join('')}`;
}

export function writerPrompt(briefing: Briefing): string {
  const { target, failures, successes, attempts } = briefing;
  const { name, description } = target;
  const failuresWhere = (isOwn: boolean) =>
    failures
      .filter((failure) => (failure.case.expect === target.key) === isOwn)
      .slice(0, MAX_FAILURES)
      .map((failure) => failureLine(failure, briefing));
  const parameters = [...parameterDescriptions(target.parameters)]
    .slice(0, MAX_PARAMETERS)
    .map(([key, text]) => (text ? `${key}: ${clip(text, MAX_QUOTED_LENGTH)}` : key));
  const wordLimit = Math.max(MIN_WORD_LIMIT, Math.round(description.split(/\s+/).length * 1.25));
  return [
    list('The assistant also has these tools:', neighbourLines(briefing)),
    `The tool to describe is ${name}. Its present description is ${JSON.stringify(description)}.`,
    list('Its parameters:', parameters),
    list(`The assistant needed ${name} for these requests, and got it wrong:`, failuresWhere(true)),
    list(`The assistant called ${name} for these, and should not have:`, failuresWhere(false)),
    list(
      `The assistant rightly called ${name} for these:`,
      successes.slice(0, MAX_EXAMPLES).map(request),
    ),
    list(
      'Earlier rewrites, which yours must differ from and beat:',
      attempts.map((attempt) => attemptLine(attempt, briefing)),
    ),
    `Write a better description of ${name}, in at most ${wordLimit} words. Say what the tool does and which kinds of request it is for. Keep the facts of the present description. Use general words, and do not quote the requests. Reply with the description alone.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
