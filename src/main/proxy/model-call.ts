import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Note } from '../../shared/trace/decision.ts';
import type { WireApi } from '../../shared/wire/wire.ts';
import { editRequest } from './edit-request.ts';
import { decodeBody, MAX_BODY_MIB } from './encoding.ts';
import { CALLER_LEFT, forward, refuse, type Witness } from './forward.ts';
import { framedFor, headerValue, pairsOf, requestHeaders, TRACE_HEADER } from './headers.ts';
import type { Holds } from './holds.ts';
import type { Playback } from './playback.ts';
import { readBody } from './read-body.ts';
import type { RecorderThread } from './recording/recorder-thread.ts';
import type { SeenRequest } from './recording/seen-request.ts';
import type { Route, Target } from './route.ts';
import type { Switchboard } from './switchboard.ts';

export interface ProxyParts {
  switchboard: Switchboard;
  recorder: RecorderThread;
  playback: Playback;
  holds: Holds;
  onFault(error: unknown): void;
}

export interface Passage {
  request: IncomingMessage;
  response: ServerResponse;
  route: Route;
  target: Target;
  witness: Witness;
}

const REFUSED = 'The request was refused at a breakpoint.';
const CHANGED_BY_HAND: Note = {
  code: 'edited-in-flight',
  severity: 'info',
  message: 'The user changed this request while the proxy held it.',
};

let clockOffsetMs = 0;

/** Steady and finer than `Date.now`, which it follows again after the machine has slept. */
function now(): number {
  const offsetMs = Date.now() - performance.now();
  if (Math.abs(offsetMs - clockOffsetMs) > 1000) clockOffsetMs = offsetMs;
  return Math.round((clockOffsetMs + performance.now()) * 1000) / 1000;
}

/** One request to a model: held, edited, then forwarded or answered, and recorded. */
export class ModelCall {
  readonly #id = randomUUID();
  readonly #parts: ProxyParts;
  readonly #passage: Passage;
  readonly #notes: Note[] = [];
  #seen: SeenRequest;
  #isRewritten = false;

  constructor(parts: ProxyParts, passage: Passage, call: { api: WireApi; basePath: string }) {
    this.#parts = parts;
    this.#passage = passage;
    const { request, route, target } = passage;
    const isForwarded = 'url' in route.to;
    const origin = isForwarded ? target.base.origin : '';
    this.#seen = {
      api: call.api,
      at: now(),
      origin: route.origin,
      session: route.session && { id: route.session.id, label: route.session.label },
      url: origin + target.path,
      baseUrl: isForwarded ? origin + call.basePath + target.base.search : undefined,
      traceLabel: headerValue(pairsOf(request.rawHeaders), TRACE_HEADER),
      headers: requestHeaders(request.rawHeaders, target.base),
      body: new Uint8Array(),
    };
  }

  async run(): Promise<void> {
    const { request, response, route, target, witness } = this.#passage;
    const body = await readBody(request);
    if (!body) return;
    if (!body.isWhole) {
      const tooLarge = `The request is over the limit of ${MAX_BODY_MIB} MiB`;
      if ('recording' in route.to) return refuse(response, 413, `${tooLarge}.`);
      this.#parts.onFault(new Error(`${tooLarge}, so it was forwarded as it came, unrecorded.`));
      const outgoing = forward(request, response, { target, headers: this.#seen.headers, witness });
      outgoing.write(body.bytes);
      return void request.pipe(outgoing);
    }
    // A copy of its own, since a message to the recorder would carry all of a shared buffer.
    this.#seen.body = new Uint8Array(body.bytes);
    if (this.#parts.switchboard.settings.hold !== 'off' && !(await this.#hold())) return;
    if ('recording' in route.to) return this.#answerFrom(route.to.recording);
    this.#edit();
    const { headers } = this.#seen;
    forward(request, response, { target, headers, witness: this.#witness() }).end(this.#seen.body);
    this.#begin();
  }

  /** Null when it cannot be read, and so passes as it is. */
  #text(): string | null {
    try {
      return decodeBody(this.#seen.body, this.#seen.headers).toString();
    } catch {
      return null;
    }
  }

  #rewrite(text: string, note: Note): void {
    const body = new TextEncoder().encode(text);
    this.#seen = { ...this.#seen, body, headers: framedFor(body, this.#seen.headers) };
    this.#notes.push(note);
  }

  /** Resolves to whether the request goes on. */
  async #hold(): Promise<boolean> {
    const { recorder, holds, switchboard } = this.#parts;
    const { response, witness } = this.#passage;
    const id = this.#id;
    const pause = await recorder.ask('hold', id, this.#seen, switchboard.settings.hold);
    let action = 'send';
    if (pause && !response.closed && switchboard.settings.hold !== 'off') {
      const text = this.#text() ?? '';
      response.on('close', () => holds.releaseEach('refuse', (held) => held.id === id));
      const { body = text, ...verdict } = await holds.wait({ id, ...pause }, text);
      action = verdict.action;
      this.#isRewritten = body !== text;
      if (this.#isRewritten) this.#rewrite(body, CHANGED_BY_HAND);
    }
    if (pause) this.#seen.at = now();
    if (action === 'send' && !response.closed) return true;
    const fault = response.closed ? CALLER_LEFT : REFUSED;
    recorder.tell('drop', id, now(), fault);
    witness.end(fault);
    refuse(response, 400, fault);
    return false;
  }

  #edit(): void {
    const edits = this.#parts.switchboard.editsFor(this.#passage.route);
    // What the user wrote at a hold is sent as they wrote it.
    const text = edits.length > 0 && !this.#isRewritten ? this.#text() : null;
    if (text === null) return;
    try {
      const edited = editRequest(this.#seen.api, text, edits);
      if (!edited) return;
      this.#rewrite(edited.body, edited.note);
      this.#seen.unedited = text;
    } catch (error) {
      this.#parts.onFault(error);
    }
  }

  async #answerFrom(traceId: string): Promise<void> {
    const answer = await this.#parts.playback.answer(traceId, this.#seen.api, this.#text() ?? '');
    const { status, contentType, body, notes } = answer;
    const witness = this.#witness();
    this.#notes.push(...notes);
    this.#passage.response.writeHead(status, { 'content-type': contentType }).end(body);
    this.#begin();
    witness.head(status, [['content-type', contentType]]);
    witness.chunk(Buffer.from(body));
    witness.end(null);
  }

  #begin(): void {
    this.#parts.recorder.tell('begin', this.#id, this.#seen, this.#notes);
  }

  #witness(): Witness {
    const { recorder } = this.#parts;
    const { witness } = this.#passage;
    return {
      head: (status, headers) => {
        witness.head(status, headers);
        recorder.tell('head', this.#id, status, headers);
      },
      chunk: (bytes) => recorder.tell('chunk', this.#id, now(), new Uint8Array(bytes)),
      end: (fault) => {
        witness.end(fault);
        recorder.tell('end', this.#id, now(), fault);
      },
    };
  }
}
