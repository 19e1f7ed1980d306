import type { FormatId } from '../../../shared/agent/agent.ts';
import { messageOf } from '../../../shared/errors.ts';
import type { HistoryEntry, ModelReply } from '../../../shared/formats/format.ts';
import { FORMATS } from '../../../shared/formats/registry.ts';
import type { ProbeResult } from '../../../shared/model-check/model-check.ts';
import { clip } from '../../../shared/text.ts';
import type { Decision } from '../../../shared/trace/decision.ts';
import { textMessage, type Message } from '../../../shared/trace/message.ts';
import { fitRequest, stampReply } from '../../../shared/wire/fit-request.ts';
import { clientCalls, saidIn } from '../../../shared/wire/hosted.ts';
import { without } from '../../../shared/wire/values.ts';
import type { EventSink } from '../../agent/ports.ts';
import type { ResolvedAgent } from '../../agent/resolve-agent.ts';
import { Masker } from '../../secrets/masker.ts';
import { modelOf } from '../create-model.ts';
import { CALL_PROBES, PROBE_TOOLS, RESULT, type CallProbe } from './probes.ts';

const REPLY_LENGTH = 2000;
/** How servers answer a request with tools that they cannot take. */
const REFUSALS = [400, 404, 422, 500, 501];
/** These are about the server's way of sending, and not about what the model wrote. */
const SERVER_NOTES = ['repaired-response', 'finish-mismatch'];

type Answer = { message: Message; decision: Decision } | { refusal: string };
type Ask = (history: HistoryEntry[]) => Promise<Answer>;
type Fault = Pick<ProbeResult, 'outcome' | 'detail'> | null;

function asker({ agent, apiKey }: ResolvedAgent, id: FormatId, signal: AbortSignal): Ask {
  const format = FORMATS[id];
  const { api, params = {}, stream } = agent.model;
  const settings = {
    ...agent.model,
    stream: api === 'builtin' ? false : stream,
    // It would force the choice that is being tested, or name a tool that the probes lack.
    params: without(params, ['tool_choice']),
  };
  const model = modelOf({ agent, apiKey }, id, settings);
  return async (history) => {
    const prompt = { system: undefined, template: undefined, tools: PROBE_TOOLS, history };
    const request = fitRequest(format.render(prompt), settings);
    let status = 0;
    const sink: EventSink = {
      record(event) {
        if (event.type === 'http.response') status = event.status;
      },
      async committed() {},
    };
    let reply: ModelReply;
    try {
      reply = await model.complete(request, { step: 'probe', sink, signal });
    } catch (error) {
      if (id !== 'tools' || !REFUSALS.includes(status)) throw error;
      return { refusal: messageOf(error) };
    }
    // A stream that broke off says nothing about the model.
    if (reply.cutOff !== null && reply.finishReason === null) throw new Error(reply.cutOff);
    const decision = format.parse(reply, PROBE_TOOLS);
    return { message: stampReply(reply.message, request, settings), decision };
  };
}

function callFault({ tool, accepts }: CallProbe, decision: Decision): Fault {
  const [call] = decision.kind === 'calls' ? decision.calls : [];
  if (!call) return { outcome: 'no-call', detail: `It answered without calling ${tool}.` };
  if (call.name !== tool) return { outcome: 'wrong', detail: `It should have called ${tool}.` };
  if (accepts(call.arguments ?? {})) return null;
  return { outcome: 'wrong', detail: 'The arguments are not those that were asked for.' };
}

function answerFault(decision: Decision): Fault {
  if (decision.kind !== 'final') return { outcome: 'wrong', detail: 'It called a tool again.' };
  if (decision.text.includes(RESULT.mark)) return null;
  return { outcome: 'wrong', detail: "The answer does not have the result's temperature." };
}

function judge(answer: Answer, faultOf: (decision: Decision) => Fault) {
  if ('refusal' in answer) return unanswered('refused', answer.refusal);
  const { message, decision } = answer;
  const notes = decision.notes.filter(
    ({ code, severity }) => severity !== 'info' && !SERVER_NOTES.includes(code),
  );
  const error = notes.find(({ severity }) => severity === 'error');
  const fault: Fault = error ? { outcome: 'unreadable', detail: error.message } : faultOf(decision);
  const calls = clientCalls(message.parts).map((call) => `${call.name}(${call.argumentsText})`);
  const details = [fault?.detail, ...notes.map((note) => note.message)];
  return {
    outcome: fault?.outcome ?? (notes.length > 0 ? 'repaired' : 'passed'),
    detail: [...new Set(details)].filter(Boolean).join(' '),
    isWellFormed: notes.length === 0,
    hasCall: decision.kind === 'calls',
    reply: [saidIn(message.parts), ...calls].filter(Boolean).join('\n'),
  };
}

function unanswered(outcome: ProbeResult['outcome'], detail: string) {
  return { outcome, detail, isWellFormed: false, hasCall: false, reply: '' };
}

/** The model's own call is sent back, since some servers refuse one that they did not sign. */
async function followUp(ask: Ask, opening: HistoryEntry, first: Answer) {
  if ('refusal' in first || first.decision.kind !== 'calls') {
    return unanswered('skipped', 'The first probe made no call to give a result to.');
  }
  const result = { content: [{ type: 'text' as const, text: RESULT.text }], isError: false };
  const results = first.decision.calls.map(() => result);
  return judge(await ask([opening, { kind: 'reply', ...first, results }]), answerFault);
}

async function sendProbes(ask: Ask): Promise<ProbeResult[]> {
  const results: ProbeResult[] = [];
  let first: [HistoryEntry, Answer] | undefined;
  for (const probe of CALL_PROBES) {
    const opening: HistoryEntry = { kind: 'user', message: textMessage('user', probe.prompt) };
    const answer = await ask([opening]);
    first ??= [opening, answer];
    const judged = judge(answer, (decision) => callFault(probe, decision));
    results.push({ probe: probe.id, prompt: probe.prompt, ...judged });
  }
  const prompt = `The first probe's call is answered with “${RESULT.text}”`;
  if (first) results.push({ probe: 'result', prompt, ...(await followUp(ask, ...first)) });
  return results;
}

/** Sends one format's probes in turn. Rejects when the server fails for a reason other than tools. */
export async function probeModel(
  resolved: ResolvedAgent,
  format: FormatId,
  signal: AbortSignal,
): Promise<ProbeResult[]> {
  const masker = new Masker(resolved.secrets);
  const ask = asker(resolved, format, signal);
  const results = await sendProbes(ask).catch((error: unknown) => {
    throw new Error(masker.text(messageOf(error)));
  });
  return results.map(({ reply, detail, ...rest }) => ({
    ...rest,
    reply: masker.text(reply).slice(0, REPLY_LENGTH),
    detail: clip(masker.text(detail), REPLY_LENGTH),
  }));
}
