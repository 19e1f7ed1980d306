import { messageOf } from '../../../shared/errors.ts';
import { isJsonObject, jsonOrNothing, numberOf } from '../../../shared/json.ts';
import { clip } from '../../../shared/text.ts';
import { causeOf } from './advice.ts';

const WORDS_LENGTH = 400;

/** One attempt failed. The message continues "The model server at ADDRESS". */
export class AttemptFailure extends Error {
  readonly retryable: boolean;
  readonly retryAfterMs: number | null;

  /** The fix, for when no attempt is left. */
  readonly advice: string | undefined;

  constructor(
    predicate: string,
    retryable: boolean,
    {
      retryAfterMs = null,
      advice,
    }: { retryAfterMs?: number | null; advice?: string | undefined } = {},
  ) {
    super(predicate);
    this.retryable = retryable;
    this.retryAfterMs = retryAfterMs;
    this.advice = advice;
  }
}

export function isPassing(status: number): boolean {
  return [408, 409, 429].includes(status) || (status >= 500 && status !== 501);
}

function wordsIn(value: unknown, depth = 0): string {
  if (typeof value === 'string') return value;
  const [first]: unknown[] = [value].flat();
  if (!isJsonObject(first) || depth > 4) return '';
  const own = wordsIn(first.error ?? first.message ?? first.detail ?? first.msg, depth + 1);
  // OpenRouter's own message is only "Provider returned error".
  const upstream = isJsonObject(first.metadata) ? wordsIn(first.metadata.raw, depth + 1) : '';
  return [own, upstream].filter(Boolean).join(': ');
}

/** What a server said in a body, be it JSON, an HTML page or plain text, as a quotation. */
export function serverWords(body: string): string {
  const start = body.slice(0, 20_000).trim();
  if (start === '') return 'an empty body';
  if (start.startsWith('<')) {
    const title =
      /<(?:title|h1)[^<>]*>([^<]+)/i.exec(start)?.[1] ?? start.replace(/<[^<>]*>/g, ' ');
    return `an HTML page, “${clip(title, WORDS_LENGTH)}”`;
  }
  return `“${clip(wordsIn(jsonOrNothing(body)) || start, WORDS_LENGTH)}”`;
}

export function retryAfterOf(headers: Headers): number | null {
  const milliseconds = Number(headers.get('retry-after-ms') ?? Number.NaN);
  const given = headers.get('retry-after') ?? '';
  const wait = /^\d+(?:\.\d+)?$/.test(given)
    ? Number(given) * 1000
    : Date.parse(given) - Date.now();
  const chosen = [milliseconds, wait].find(Number.isFinite);
  return chosen === undefined ? null : Math.max(0, Math.ceil(chosen));
}

export function statusFailure({ status, headers }: Response, body: string): AttemptFailure {
  const location = headers.get('location');
  if (status >= 300 && status < 400 && location) {
    const predicate = `answered ${status}, a redirect to ${clip(location, 200)}. Redirects are not followed: use that address if you trust it.`;
    return new AttemptFailure(predicate, false);
  }
  const { isLasting, advice } = causeOf(status, body) ?? {};
  return new AttemptFailure(
    `answered ${status} with ${serverWords(body)}.`,
    isPassing(status) && !isLasting,
    {
      retryAfterMs: retryAfterOf(headers),
      advice,
    },
  );
}

/** An error that came inside a response with a good status. */
export function embeddedFailure(error: unknown): AttemptFailure {
  const { code, status, type } = isJsonObject(error) ? error : {};
  const given = [code, status].map(numberOf).find((number) => number >= 400 && number < 600);
  const retryable = given === undefined ? type !== 'invalid_request_error' : isPassing(given);
  const { isLasting, advice } = causeOf(given, JSON.stringify(error)) ?? {};
  const words = clip(wordsIn(error) || JSON.stringify(error), WORDS_LENGTH);
  return new AttemptFailure(
    `answered 200 but reported an error: “${words}”.`,
    retryable && !isLasting,
    { advice },
  );
}

/** The innermost cause, which is the one that says what happened. */
function rootCause(error: unknown): unknown {
  if (error instanceof AggregateError) return rootCause(error.errors[0]);
  return error instanceof Error && error.cause ? rootCause(error.cause) : error;
}

export function connectionFailure(error: unknown, hasAnswered: boolean): AttemptFailure {
  const cause = clip(messageOf(rootCause(error)), WORDS_LENGTH);
  return new AttemptFailure(
    hasAnswered
      ? `broke the connection (${cause}).`
      : `could not be reached (${cause}). Check the address, and that the server is running.`,
    true,
  );
}
