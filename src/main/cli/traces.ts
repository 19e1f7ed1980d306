import type { TraceFilter } from '../../shared/api/contract.ts';
import { InputError } from '../../shared/errors.ts';
import { FINDING_KINDS } from '../../shared/findings/registry.ts';
import { nearestName } from '../../shared/findings/nearest-name.ts';
import { plural } from '../../shared/text.ts';
import { severitySchema } from '../../shared/trace/decision.ts';
import { eventsOfType } from '../../shared/trace/event.ts';
import type { Store } from '../store/store.ts';
import { listingLines, traceText } from './text/trace-text.ts';
import { withProgress } from './progress.ts';
import { print, printable, printJson, tell } from './terminal.ts';
import { withStore } from './with-store.ts';

interface Output {
  json?: boolean;
}

/** A mistyped code would list nothing, which a script could take for a clean record. */
async function requireCode(store: Store, code: string): Promise<void> {
  const codes = [...FINDING_KINDS.keys(), ...(await store.findingCodes()).map((each) => each.code)];
  if (codes.includes(code)) return;
  if (severitySchema.safeParse(code).success) {
    throw new InputError(`"${code}" is a severity. Use --severity ${code}.`);
  }
  const nearest = nearestName(code, codes);
  const hint = nearest
    ? `Did you mean ${nearest}?`
    : `The codes are ${[...new Set(codes)].toSorted().join(', ')}.`;
  throw new InputError(`No finding has the code "${code}". ${hint}`);
}

export async function list({
  json,
  ...query
}: Output & TraceFilter & { search?: string; limit: number }): Promise<void> {
  const traces = await withStore(async (store) => {
    if (query.finding !== undefined) await requireCode(store, query.finding);
    return store.list({ ...query, offset: 0 });
  });
  if (json) printJson(traces);
  else if (traces.length > 0) print(traces.map(listingLines).join('\n'));
  else if (query.search || query.tag || query.finding || query.severity) tell('No trace matches.');
  else tell('No traces yet. Record one with "loopscope run AGENT_FILE PROMPT".');
}

async function requestBody(store: Store, id: string, callNumber: number): Promise<string> {
  const calls = (await store.steps(id)).filter((step) => step.kind === 'model');
  const step = calls[callNumber - 1]?.id;
  if (step === undefined) {
    throw new InputError(
      `There is no model call ${callNumber}: the trace has ${plural(calls.length, 'model call')}.`,
    );
  }
  const request = eventsOfType(
    await store.events(id, { step, types: ['http.request'] }),
    'http.request',
  ).at(-1);
  if (!request) throw new InputError(`No request was recorded for model call ${callNumber}.`);
  return request.body;
}

export function show(
  prefix: string,
  { request, json }: Output & { request?: number },
): Promise<void> {
  return withStore(async (store) => {
    const trace = await store.getByPrefix(prefix);
    if (request !== undefined) {
      const body = await requestBody(store, trace.id, request);
      // A pipe gets the exact bytes, with no newline added.
      process.stdout.write(process.stdout.isTTY ? `${printable(body)}\n` : body);
      return;
    }
    const report = await store.report(trace.id);
    if (json) printJson(report);
    else print(traceText(trace, await store.steps(trace.id), report));
  });
}

export function reindex(): Promise<void> {
  return withStore(async (store) => {
    const traces = await store.list({ limit: Number.MAX_SAFE_INTEGER, offset: 0 });
    await withProgress('Rebuilding', async (progress) => {
      for (const [index, { id }] of traces.entries()) {
        progress.count(index, traces.length);
        await store.rebuild(id);
      }
    });
    tell(`Rebuilt ${plural(traces.length, 'trace')}.`);
  });
}
