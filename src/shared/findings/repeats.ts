import { clip } from '../text.ts';
import type { EventOf } from '../trace/event.ts';
import type { Finding } from '../trace/step.ts';
import { fingerprint } from './fingerprint.ts';
import { kind, type Rule } from './rule.ts';
import { slot, withdraw, type Detector, type Watch } from './watch.ts';

const LOOP_COUNT = 3;

interface Progress {
  /** Counts the user's messages. A call made again for a new message is no repeat. */
  turn: number;
  /** Counts the calls that told the model something new. */
  news: number;
  /** The latest repeat since then. `repeatBefore` leads to the others. */
  lastRepeat: string | null;
  hasLooped: boolean;
}

interface Seen {
  turn: number;
  news: number;
  result: string;
  first: string;
  latest: string;
  /** Times that it got this result with nothing new in between. */
  count: number;
}

const NO_REPEATS = { lastRepeat: null, hasLooped: false };
const progress = slot<Progress>('progress', { turn: 0, news: 0, ...NO_REPEATS });
const seenCalls = slot<Seen | null>('seen-call', null);
const repeatBefore = slot<string | null>('repeat-before', null);

const isRepeat = ({ code }: Finding) => code === 'repeated-call' || code === 'loop';

/** The answer changed in the end, so the agent was waiting for it, not stuck. */
function clearPolling(lastRepeat: string | null, watch: Watch): void {
  for (let step = lastRepeat; step !== null; step = repeatBefore.get(watch, step)) {
    withdraw(watch, step, isRepeat);
  }
}

function verdict(name: string, count: number, startsLoop: boolean) {
  const same = `${clip(name, 80)} got the same arguments and gave the same result`;
  if (count === 1) {
    return {
      code: 'repeated-call',
      severity: 'info',
      message: `${same} earlier in this run.`,
    } as const;
  }
  const message = `${same} ${count === 2 ? 'twice' : `${count} times`}, with nothing new in between.`;
  if (startsLoop) {
    return {
      code: 'loop',
      severity: 'warning',
      message: `The agent seems stuck: ${message}`,
      guess: true,
    } as const;
  }
  return { code: 'repeated-call', severity: count === 2 ? 'warning' : 'info', message } as const;
}

export function repeatedCall(
  { step, name, arguments: args, argumentsText }: EventOf<'tool.requested'>,
  ending: EventOf<'tool.ended'>,
  watch: Watch,
): Finding[] {
  const now = progress.get(watch);
  const { turn } = now;
  const key = fingerprint([name, args ?? argumentsText]);
  const result = fingerprint(ending.result);
  const stored = seenCalls.get(watch, key);
  const seen = stored?.turn === turn ? stored : null;

  if (seen?.result !== result) {
    if (seen && seen.count > 1 && seen.news === now.news) clearPolling(now.lastRepeat, watch);
    const news = now.news + 1;
    progress.set(watch, { turn, news, ...NO_REPEATS });
    seenCalls.set(watch, { turn, news, result, first: step, latest: step, count: 1 }, key);
    return [];
  }

  const count = seen.news === now.news ? seen.count + 1 : 1;
  const startsLoop = count >= LOOP_COUNT && !now.hasLooped;
  seenCalls.set(watch, { ...seen, news: now.news, latest: step, count }, key);
  repeatBefore.set(watch, now.lastRepeat, step);
  progress.set(watch, { ...now, lastRepeat: step, hasLooped: now.hasLooped || startsLoop });
  const evidence = [
    { step: seen.first, label: 'The first time', quote: null },
    ...(seen.latest === seen.first
      ? []
      : [{ step: seen.latest, label: 'The time before', quote: null }]),
  ];
  return [{ ...verdict(name, count, startsLoop), step, evidence, tool: name }];
}

const trackTurns: Detector = (event, watch) => {
  if (event.type !== 'user.message') return;
  const { turn, news } = progress.get(watch);
  progress.set(watch, { turn: turn + 1, news, ...NO_REPEATS });
};

export const repeats: Rule = {
  detect: trackTurns,
  kinds: {
    'repeated-call': kind(
      'Repeated call',
      'Check that the first result answers the question, and that the description says what the tool returns.',
      'edit',
      'try',
      'fork',
    ),
    loop: kind(
      'Loop',
      'Have the result or the description say what to do next, and when to give up.',
      'edit',
      'try',
      'fork',
    ),
  },
};
