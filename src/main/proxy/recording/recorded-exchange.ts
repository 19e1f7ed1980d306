import { isUtf8 } from 'node:buffer';
import { messageOf } from '../../../shared/errors.ts';
import type { Note } from '../../../shared/trace/decision.ts';
import type { WireReply } from '../../../shared/wire/wire.ts';
import { isPassing, serverWords } from '../../models/http/failure.ts';
import { readResponseBody } from '../../models/read-response-body.ts';
import type { Masker } from '../../secrets/masker.ts';
import type { Operations } from '../../store/operations.ts';
import { codingsOf, decodeBody, MAX_BODY_BYTES, MAX_BODY_MIB } from '../encoding.ts';
import { headerValue, type Header } from '../headers.ts';
import { readCall, type Call } from '../read-call.ts';
import { editedTools } from './edited-tools.ts';
import { Joining } from './joining.ts';
import { LiveText } from './live-text.ts';
import type { ProxiedTrace } from './proxied-trace.ts';
import { maskedHeaders, maskedUrl, unseal, type SeenRequest } from './seen-request.ts';

const DELTA_BATCH_MS = 30;

export interface ReadRequest {
  seen: SeenRequest;
  text: string;
  masker: Masker;
  call: Call;
  joining: Joining;
}

/** Null for a body that is no model call. */
export function readSeen(store: Operations, seen: SeenRequest): ReadRequest | null {
  const { text: sent, masker } = unseal(seen);
  // It is read before it is masked, since a key such as 123456 can be part of a number.
  const [call, text] = [masker.value(readCall(seen.api, sent)), masker.text(sent)];
  return call && { seen, text, masker, call, joining: new Joining(store, seen, call, text) };
}

/** Writes one request and its response as a model call of a trace. */
export class RecordedExchange {
  readonly #trace: ProxiedTrace;
  readonly #request: ReadRequest;
  /** The agent's own history, too, when the request was changed at a hold. */
  readonly #joinings: Joining[];
  readonly #step: string;
  readonly #chunks: Uint8Array[] = [];
  #length = 0;
  #head: { status: number; headers: Header[] } | undefined;
  #live: LiveText | undefined;
  #showTimer: NodeJS.Timeout | undefined;
  #firstUnshownAt: number | undefined;

  constructor(trace: ProxiedTrace, request: ReadRequest, notes: readonly Note[], asSent: Joining) {
    const { seen, text, masker, call, joining } = request;
    const { writer } = trace;
    const { api, at } = seen;
    const baseUrl = seen.baseUrl && maskedUrl(seen.baseUrl, masker);
    const endpoint = { api, params: call.params, ...(baseUrl && { baseUrl }) };
    const { tools, model } = call;
    const unedited = seen.unedited && masker.value(readCall(api, seen.unedited));
    const offer = unedited ? editedTools(call, unedited) : { tools };
    const step = writer.beginModelCall({ context: joining.context, ...offer, model, endpoint, at });
    if (notes.length > 0)
      writer.emit({ type: 'step.noted', step, notes: masker.value([...notes]) }, at);
    const [url, headers] = [maskedUrl(seen.url, masker), maskedHeaders(seen.headers, masker)];
    writer.emit({ type: 'http.request', step, attempt: 1, url, headers, body: text }, at);
    joining.began({ traceId: trace.save(), step });
    this.#trace = trace;
    this.#request = request;
    this.#joinings = [...new Set([joining, asSent])];
    this.#step = step;
  }

  head(status: number, headers: Header[]): void {
    this.#head = { status, headers };
    const isJson = /json/i.test(headerValue(headers, 'content-type') ?? '');
    const isReadable = !isJson && codingsOf(headers).length === 0;
    if (isReadable) this.#live = new LiveText(this.#request.seen.api, this.#request.masker);
  }

  chunk(at: number, bytes: Uint8Array): void {
    this.#length += bytes.length;
    if (this.#length > MAX_BODY_BYTES) return;
    this.#chunks.push(bytes);
    this.#live?.feed(bytes);
    if (!this.#live?.hasText) return;
    this.#firstUnshownAt ??= at;
    this.#showTimer ??= this.#trace.later(DELTA_BATCH_MS, () => this.#show(at, false));
  }

  /** Commits the text that has streamed in. */
  #show(latestAt: number, isLast: boolean): void {
    const at = this.#firstUnshownAt ?? latestAt;
    clearTimeout(this.#showTimer);
    this.#showTimer = this.#firstUnshownAt = undefined;
    if (!this.#trace.isOwned) return;
    for (const delta of this.#live?.take(isLast) ?? []) {
      this.#trace.writer.emit({ type: 'model.delta', step: this.#step, ...delta }, at);
    }
    this.#trace.save();
  }

  async end(at: number, fault: string | null): Promise<void> {
    this.#show(at, true);
    const { masker } = this.#request;
    const { writer } = this.#trace;
    const link = { traceId: this.#trace.save(), step: this.#step };
    const outcome = await this.#outcome(this.#writeResponse(at), fault);
    if (typeof outcome === 'string') {
      writer.failModelCall(this.#step, masker.text(outcome), at);
      const status = this.#head?.status ?? 0;
      if (status >= 300 && !isPassing(status)) return;
      for (const joining of this.#joinings) joining.mayBeRetried(link, at);
      return;
    }
    // A stream can spell a secret out over several events.
    const reply = masker.value(outcome);
    writer.endModelCall(this.#step, { ...reply, at });
    for (const joining of this.#joinings)
      joining.answered(link, reply.message, reply.responseId, at);
  }

  /** Gives the body's text, or why there is none. */
  #writeResponse(at: number): string | Error {
    if (!this.#head) return '';
    const { masker } = this.#request;
    const { status, headers } = this.#head;
    let bytes: Buffer = Buffer.concat(this.#chunks);
    let problem: Error | undefined;
    try {
      bytes = decodeBody(bytes, headers);
    } catch (error) {
      problem = new Error(`The response passed, but could not be read: ${messageOf(error)}.`);
    }
    if (this.#length > MAX_BODY_BYTES) {
      problem = new Error(`The response passed, but only its first ${MAX_BODY_MIB} MiB are kept.`);
    }
    const masked = Buffer.from(masker.text(bytes.toString('latin1')), 'latin1');
    const body = isUtf8(masked)
      ? { body: masked.toString() }
      : { body: masked.toString('base64'), encoding: 'base64' as const };
    const response = { attempt: 1, status, headers: maskedHeaders(headers, masker), ...body };
    this.#trace.writer.emit({ type: 'http.response', step: this.#step, ...response }, at);
    return problem ?? bytes.toString();
  }

  /** The reply, or a sentence on why there is none. */
  async #outcome(body: string | Error, fault: string | null): Promise<WireReply | string> {
    if (!this.#head) return fault ?? 'The upstream gave no response.';
    if (body instanceof Error) return fault ?? body.message;
    const { status } = this.#head;
    const { seen, call, masker } = this.#request;
    // A quotation is cut short, and half of a key would no longer be found.
    const masked = masker.text(body);
    if (status >= 300) return `The upstream answered ${status}: ${serverWords(masked)}.`;
    const toolNames = call.tools.map(({ name }) => name);
    try {
      const read = await readResponseBody(seen.api, body, toolNames).catch(() =>
        readResponseBody(seen.api, masked, toolNames),
      );
      // Many clients hang up as soon as they have read a stream's last event.
      return fault !== null && read.cutOff !== null ? fault : read;
    } catch (error) {
      return fault ?? messageOf(error);
    }
  }
}
