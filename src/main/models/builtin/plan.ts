import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { JsonObject } from '../../../shared/json.ts';
import { clauseOf, clausesOf, type Clause } from './clause.ts';
import type { Conversation, MadeCall } from './conversation.ts';
import { fillArguments, type Background, type Filling } from './fill-arguments.ts';
import { knowsWord, profileOf, rankTools, type Match, type ToolProfile } from './rank-tools.ts';
import { isContentWord } from '../../../shared/words.ts';

const MAX_REQUEST_LENGTH = 2000;
const MAX_CALLS_PER_TURN = 16;
const MAX_EARLIER_TURNS = 4;
/** When the best tool lacks an argument, one with at least this share of its score may stand in. */
const FALLBACK_SHARE = 0.4;
const QUESTION_WORD = /^(?:what|how|which|who|where|when|is|are|should|will|tell|show|get)$/;

export interface Sampling {
  seed: number;
  temperature: number;
}

export interface PlannedCall {
  name: string;
  arguments: JsonObject;
}

export type Option = Match & { filling: Filling };

/** How one clause was weighed. */
export interface Weighing {
  clause: Clause;
  options: Option[];
  chosen: Option | undefined;
}

export interface Plan {
  weighings: Weighing[];
  /** The calls to make now. Empty when it is time to answer. */
  calls: PlannedCall[];
  made: MadeCall[];
  /** Set when a limit of the stand-in left part of the request undone. */
  limit: string | null;
}

/** Depends on the seed and the clause alone, so that a clause keeps its tool from step to step. */
function draw(seed: number, clause: Clause): number {
  return createHash('sha256').update(`${seed} ${clause.text}`).digest().readUInt32BE() / 2 ** 32;
}

function choose(
  options: readonly Option[],
  clause: Clause,
  { seed, temperature }: Sampling,
): Option | undefined {
  const usable = options.filter((option) => option.filling.ok);
  const [best] = usable;
  if (!best || best.score < (options[0]?.score ?? 0) * FALLBACK_SHARE) return undefined;
  if (temperature <= 0) return best;
  const weights = usable.map(({ score }) => Math.exp((score - best.score) / temperature));
  let point = draw(seed, clause) * weights.reduce((sum, weight) => sum + weight);
  return usable[weights.findIndex((weight) => (point -= weight) < 0)] ?? best;
}

/** "And in Paris?" has a value and nothing else, so it asks the last tool again. */
function followUp(clause: Clause, last: ToolProfile | undefined): Match[] {
  const isValue = (start: number) =>
    clause.mentions.some((mention) => mention.start <= start && start < mention.end);
  const hasOnlyValues = clause.words.every((word) => !isContentWord(word) || isValue(word.start));
  const applies = last?.slots.length && clause.mentions.length > 0 && hasOnlyValues;
  return applies ? [{ profile: last, score: 1, words: ['(the tool used last)'] }] : [];
}

function optionsFor(clause: Clause, matches: readonly Match[], background: Background): Option[] {
  return matches.map((match) => ({
    ...match,
    filling: fillArguments(clause, match.profile, background),
  }));
}

function isRequest(clause: Clause, profiles: readonly ToolProfile[]): boolean {
  const [verb] = clause.words;
  if (verb?.start !== 0) return false;
  return rankTools(clause, profiles).some(({ profile }) =>
    QUESTION_WORD.test(verb.lower)
      ? fillArguments(clause, profile, { earlier: [], result: undefined }).ok
      : knowsWord(profile, verb) &&
        [profile.name, profile.summary].some(([first]) => first === verb.stem),
  );
}

function callsOf(option: Option | undefined): PlannedCall[] {
  if (!option?.filling.ok) return [];
  return option.filling.calls.map((values) => ({
    name: option.profile.tool.name,
    arguments: values,
  }));
}

/**
 * Goes through the clauses of the latest request, and stops at the first that has a call still to
 * make. No call is made twice in a turn, so the stand-in cannot loop.
 */
export function plan({ tools, turns }: Conversation, sampling: Sampling): Plan {
  const { request = '', calls: made = [] } = turns.at(-1) ?? {};
  const profiles = tools.map(profileOf);
  const read = (text: string) => text.slice(0, MAX_REQUEST_LENGTH);
  const past = turns.slice(-1 - MAX_EARLIER_TURNS, -1);
  const lastName = past.flatMap((turn) => turn.calls).at(-1)?.name;
  let last = profiles.find(({ tool }) => tool.name === lastName);
  let background: Background = {
    earlier: past.map((turn) => clauseOf(read(turn.request))).toReversed(),
    result: undefined,
  };

  const weighings: Weighing[] = [];
  for (const clause of clausesOf(read(request), (each) => isRequest(each, profiles))) {
    const ranked = rankTools(clause, profiles);
    const options = optionsFor(
      clause,
      ranked.length > 0 ? ranked : followUp(clause, last),
      background,
    );
    const chosen = choose(options, clause, sampling);
    weighings.push({ clause, options, chosen });

    const wanted = callsOf(chosen);
    const answers = wanted.map((call) =>
      made.find(
        (each) => each.name === call.name && isDeepStrictEqual(each.arguments, call.arguments),
      ),
    );
    const pending = wanted.filter((_, index) => !answers[index]);
    if (pending.length > 0) {
      const calls = pending.slice(0, Math.max(0, MAX_CALLS_PER_TURN - made.length));
      const limit =
        calls.length > 0 ? null : `I stop after ${MAX_CALLS_PER_TURN} calls for one message.`;
      return { weighings, calls, made, limit };
    }
    last = chosen?.profile ?? last;
    const result = answers.map((answer) => answer?.result).join('\n') || background.result;
    background = { earlier: [clause, ...background.earlier], result };
  }
  const limit =
    request.length > MAX_REQUEST_LENGTH
      ? `I read only the first ${MAX_REQUEST_LENGTH} characters of a message.`
      : null;
  return { weighings, calls: [], made, limit };
}
