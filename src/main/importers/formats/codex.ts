import type { CaptureWriter, MessageFacts } from '../../../shared/capture/capture-writer.ts';
import { jsonOrNothing, stringOf, type JsonObject } from '../../../shared/json.ts';
import { listAt, textAt } from '../../../shared/spans/values.ts';
import { objectOr } from '../../../shared/wire/values.ts';
import { textMessage, textOf } from '../../../shared/trace/message.ts';
import { readUsage } from '../../../shared/wire/usage.ts';
import { readMessages } from '../../../shared/wire/wire.ts';
import { describeRest } from '../describe-rest.ts';
import type { GroupedFormat } from '../format.ts';
import { reportUnreadTimes, timeOf } from './times.ts';

/** What Codex itself puts in the history under the user's role. */
const INJECTED = /^\s*(?:<([a-z_ ]+)>[^]*<\/\1>\s*$|# AGENTS\.md instructions)/;
const MODEL_ITEM = /^reasoning$|_call$/;

interface Line {
  type: unknown;
  at: number | null;
  payload: JsonObject;
}

/** The items that one model call wrote. */
interface Reply {
  items: JsonObject[];
  facts: MessageFacts;
}

const isModelItem = ({ type, payload }: Line) =>
  type === 'response_item' &&
  (payload.role === 'assistant' || MODEL_ITEM.test(textAt(payload.type) ?? ''));

function usageOf(given: unknown) {
  const counts = objectOr(given);
  return readUsage({
    ...counts,
    input_tokens_details: { cached_tokens: counts.cached_input_tokens },
    output_tokens_details: { reasoning_tokens: counts.reasoning_output_tokens },
  });
}

/** By the line that each starts on. A count of tokens comes just after its reply, or just before. */
function repliesIn(lines: readonly Line[]): Map<Line, Reply> {
  const replies = new Map<Line, Reply>();
  let [open, last]: (Reply | undefined)[] = [];
  let next: MessageFacts = {};
  let total = '';
  for (const line of lines) {
    const { type, at, payload } = line;
    if (isModelItem(line)) {
      if (!open) replies.set(line, (open = last = { items: [], facts: next }));
      open.items.push(payload);
      open.facts.at = at;
      next = { model: next.model, startedAt: at };
    } else if (type === 'response_item' || payload.type === 'task_complete') {
      [open, next.startedAt] = [undefined, at];
    } else if (type === 'turn_context') next.model = textAt(payload.model) ?? next.model;
    const info = objectOr(payload.info);
    // The same count is written again when only the rate limits have changed.
    if (info.last_token_usage && JSON.stringify(info) !== total) {
      total = JSON.stringify(info);
      (last && !last.facts.usage ? last.facts : next).usage = usageOf(info.last_token_usage);
    }
  }
  return replies;
}

/** An event tells how a command or a patch ended. Older logs tell it inside the output. */
function hasFailed({ payload }: Line): boolean {
  const { metadata } = objectOr(jsonOrNothing(textAt(payload.output) ?? ''));
  const exitCode = payload.exit_code ?? objectOr(metadata).exit_code;
  const { Ok: result, Err: error } = objectOr(payload.result);
  return Boolean(exitCode || payload.success === false || error || objectOr(result).isError);
}

function write(lines: readonly Line[], writer: CaptureWriter): void {
  const replies = repliesIn(lines);
  const failed = new Set(lines.filter(hasFailed).map(({ payload }) => payload.call_id));
  const events = (name: string) => lines.filter(({ payload }) => payload.type === name);
  const typed = new Set(events('user_message').map(({ payload }) => payload.message));
  let session = lines.find(({ type }) => type === 'session_meta')?.payload;
  const instructions = textAt(objectOr(session?.base_instructions).text);
  const opening = instructions ? [textMessage('system', instructions)] : [];
  let error: string | null = null;
  writer.editHistory(() => opening);

  for (const line of lines) {
    const { type, at, payload } = line;
    const reply = replies.get(line);
    for (const message of readMessages('responses', reply?.items ?? [])) {
      const step = writer.message(message, reply?.facts);
      describeRest(writer, step, session ?? {}, ['base_instructions', 'instructions', 'timestamp']);
      [session, error] = [undefined, null];
    }
    if (type === 'event_msg' && payload.type === 'error') error = textAt(payload.message) ?? null;
    if (type === 'compacted') {
      const kept = readMessages('responses', listAt(payload.replacement_history));
      const summary = textMessage('user', textAt(payload.message) ?? '');
      writer.editHistory(() => [...opening, ...(kept.length > 0 ? kept : [summary])]);
    }
    if (type !== 'response_item' || isModelItem(line)) continue;
    for (const message of readMessages('responses', [payload])) {
      const text = textOf(message.parts);
      const isInjected = message.role === 'user' && !typed.has(text) && INJECTED.test(text);
      const isError = failed.has(payload.call_id);
      const parts = message.parts.map((p) =>
        p.type === 'result' && isError ? { ...p, isError } : p,
      );
      if (isInjected) writer.editHistory((history) => [...history, message]);
      else if (message.role !== 'assistant') writer.message({ ...message, parts }, { at });
    }
  }
  writer.end({ error });
}

const LINE_TYPE = /^(?:session_meta|response_item|event_msg|turn_context|compacted)$/;

/** The earliest logs have these lines among bare items, which are read as a list of messages. */
const isEarlyFrame = (record: JsonObject) =>
  record.record_type === 'state' ||
  (['id', 'timestamp', 'instructions'].every((key) => key in record) &&
    Object.keys(record).length <= 4);

export const codex: GroupedFormat<Line> = {
  name: 'Codex logs',
  recognises: (record) =>
    isEarlyFrame(record) || ('payload' in record && LINE_TYPE.test(textAt(record.type) ?? '')),
  alsoOwns: (record) => 'payload' in record && 'timestamp' in record,
  split(record, place) {
    const { memory } = place;
    reportUnreadTimes(place, record, 'timestamp');
    if (isEarlyFrame(record)) return [];
    const { type } = record;
    const payload = objectOr(record.payload);
    // A forked session repeats its parent's first line right after its own.
    if (type === 'session_meta' && memory.get('last') !== type) {
      memory.set('session', textAt(payload.id) ?? '');
    }
    memory.set('last', stringOf(type));
    return [[memory.get('session') ?? '', { type, at: timeOf(record.timestamp), payload }]];
  },
  assemble: (lines) => ({
    origin: 'Codex',
    agentName: 'Codex',
    write: (writer) => write(lines, writer),
  }),
};
