import { setTimeout as sleep } from 'node:timers/promises';
import { ProtocolError } from '@modelcontextprotocol/client';
import { listOf } from '../../../shared/catalogue/schema-shapes.ts';
import { isJsonObject, stringOf, type JsonObject } from '../../../shared/json.ts';
import type { RequestContext } from '../connection.ts';
import { MAX_INPUT_ROUNDS } from '../limits.ts';
import type { ServerRequests } from './server-requests.ts';

const URL_ELICITATION_REQUIRED = -32042;
/** Before repeating a request that was put off with no question. */
const PUT_OFF_MS = 250;

/** The server wanted input that it could not be given, so the request was not repeated. */
export class InputRefused extends Error {}

type Ask = (method: unknown, params: unknown) => Promise<JsonObject>;

async function modernInput({ inputRequests, requestState }: JsonObject, ask: Ask) {
  const responses: [string, JsonObject][] = [];
  for (const [key, request] of Object.entries(isJsonObject(inputRequests) ? inputRequests : {})) {
    const { method, params } = isJsonObject(request) ? request : {};
    responses.push([key, await ask(method, params)]);
  }
  if (responses.length === 0) await sleep(PUT_OFF_MS);
  return {
    ...(responses.length > 0 && { inputResponses: Object.fromEntries(responses) }),
    ...(requestState !== undefined && { requestState }),
  };
}

/** What to add to the request when repeating it. Null when this response is the last word. */
async function inputFor({ result, error }: JsonObject, ask: Ask): Promise<JsonObject | null> {
  if (isJsonObject(result) && result.resultType === 'input_required') {
    return modernInput(result, ask);
  }
  const wantsVisit = isJsonObject(error) && error.code === URL_ELICITATION_REQUIRED;
  const visits = wantsVisit && isJsonObject(error.data) ? listOf(error.data.elicitations) : [];
  for (const visit of visits) {
    if ((await ask('elicitation/create', visit)).action !== 'accept') return null;
  }
  return visits.length > 0 ? {} : null;
}

/** Sends a request again with the input that its server asks for, until it has a response. */
export async function withInput(
  send: (input: JsonObject) => Promise<JsonObject>,
  requests: ServerRequests,
  { step, signal }: RequestContext,
): Promise<JsonObject> {
  const ask: Ask = (method, params) =>
    requests
      .answer({
        method: stringOf(method),
        params: isJsonObject(params) ? params : {},
        step,
        withdrawn: signal,
      })
      .catch((cause: unknown) => {
        if (!(cause instanceof ProtocolError)) throw cause;
        throw new InputRefused(`The server needed input to go on. ${cause.message}`, { cause });
      });
  let response = await send({});
  for (let round = 0; round < MAX_INPUT_ROUNDS; round++) {
    const input = await inputFor(response, ask);
    if (!input) return response;
    response = await send(input);
  }
  const stillAsks = () => {
    throw new InputRefused(`The server still asked for input after ${MAX_INPUT_ROUNDS} rounds.`);
  };
  return (await inputFor(response, stillAsks)) ? stillAsks() : response;
}
