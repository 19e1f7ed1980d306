import { once } from 'node:events';
import { constants } from 'node:os';
import { basename } from 'node:path';
import { spawn } from 'cross-spawn';
import { InputError, messageOf } from '../../shared/errors.ts';
import { describeIssues } from '../../shared/issues.ts';
import { flightEditsOf, PROVIDERS, upstreamSchema } from '../../shared/proxy/settings.ts';
import type { FlightEdit, Upstream } from '../../shared/proxy/settings.ts';
import { clip, plural } from '../../shared/text.ts';
import type { TraceSummary } from '../../shared/trace/summary.ts';
import { dataFolder } from '../data-folder.ts';
import { readEditsFile } from '../agent/edits-file.ts';
import { errorCode } from '../files/text-file.ts';
import type { Store } from '../store/store.ts';
import { findProxyHost, type CommandSession, type ProxyHost } from './proxy-host.ts';
import { printable, printJson, STOP_SIGNALS, tell } from './terminal.ts';
import { withStore } from './with-store.ts';

const SIGNALLED = 128;
const SCRIPT = /^[^-=][^=]*\.(py|[cm]?[jt]s|sh|rb)$/;

export interface RecordOptions {
  upstream?: Upstream[];
  edits?: string;
  replay?: string;
  json?: boolean;
}

/** LangChain reads the older name first. */
const OLDER_VARIABLES = { openai: 'OPENAI_API_BASE', anthropic: 'ANTHROPIC_API_URL' };

function upstreamsFor(given: readonly Upstream[], kept: readonly Upstream[]): Upstream[] {
  const stray = given.find(({ name }) => !Object.hasOwn(OLDER_VARIABLES, name));
  if (stray)
    throw new InputError(`record takes the upstreams openai and anthropic, not ${stray.name}.`);
  return PROVIDERS.map(({ name, variable, url: usual }) => {
    const named = (list: readonly Upstream[]) => list.find((each) => each.name === name)?.url;
    const set = [variable, OLDER_VARIABLES[name]].find((each) => process.env[each]);
    const url = named(given) ?? (set && process.env[set]) ?? named(kept) ?? usual;
    const parsed = upstreamSchema.safeParse({ name, url });
    if (parsed.success) return parsed.data;
    throw new InputError(`${set} cannot be forwarded to. ${describeIssues(parsed.error)}.`);
  });
}

function environmentFor({ baseUrls }: CommandSession, isOffline: boolean): NodeJS.ProcessEnv {
  const env = { ...process.env };
  for (const [index, { name, variable }] of PROVIDERS.entries()) {
    env[variable] = env[OLDER_VARIABLES[name]] = baseUrls[index];
    // Clients refuse to start without a key, which a recording does not need.
    if (isOffline) env[`${name.toUpperCase()}_API_KEY`] ||= 'none';
  }
  if (Object.keys(env).some((name) => /^(http|all)_proxy$/i.test(name))) {
    env.NO_PROXY = env.no_proxy = [env.no_proxy ?? env.NO_PROXY ?? [], '127.0.0.1'].flat().join();
  }
  return env;
}

async function readFlightEdits(file: string): Promise<FlightEdit[]> {
  const edits = await readEditsFile(file);
  const [other] = Object.entries(edits).find(([, edit]) => edit.name || edit.hidden) ?? [];
  if (other === undefined) return flightEditsOf(edits);
  throw new InputError(`${file} renames or hides ${other}. The proxy edits only descriptions.`);
}

/** Resolves to the status that a shell would give. */
async function runToEnd([file = '', ...args]: string[], env: NodeJS.ProcessEnv, json: boolean) {
  const child = spawn(file, args, { env, stdio: ['inherit', json ? 2 : 'inherit', 'inherit'] });
  // A terminal sends Ctrl-C to the command itself, and a second one would cut its clean-up short.
  const isAtTerminal = process.stdin.isTTY || process.stderr.isTTY;
  const pass = (signal: NodeJS.Signals) =>
    (signal === 'SIGINT' && isAtTerminal) || child.kill(signal);
  for (const signal of STOP_SIGNALS) process.on(signal, pass);
  try {
    await once(child, 'exit');
    return child.signalCode
      ? SIGNALLED + constants.signals[child.signalCode]
      : (child.exitCode ?? 1);
  } catch (error) {
    const cause = errorCode(error) === 'ENOENT' ? 'it was not found' : messageOf(error);
    throw new InputError(`The command "${file}" could not be started: ${cause}.`);
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, pass);
  }
}

function tellSwitches({ settings }: ProxyHost, options: RecordOptions): void {
  if (options.replay) tell(`loopscope: answering from ${options.replay}. No model is asked.`);
  else if (options.edits) tell(`loopscope: applying ${options.edits} in flight.`);
  else if (settings.appliesEdits && settings.edits.length > 0) {
    tell(
      `loopscope: applying the Connect page's ${plural(settings.edits.length, 'edit')} in flight.`,
    );
  }
  if (settings.hold !== 'off') {
    tell('loopscope: holding is on, so a request may wait for you in the app.');
  }
}

function tellTraces(traces: readonly TraceSummary[], host: ProxyHost): void {
  for (const { id, title, modelCalls, toolCalls } of traces) {
    const counts = `${plural(modelCalls, 'model call')}, ${plural(toolCalls, 'tool call')}`;
    tell(`Recorded "${printable(clip(title, 60))}" (${counts}): ${host.linkTo(id)}`);
  }
  if (traces.length === 0) {
    tell(
      'No model call was recorded. The command must take its address from OPENAI_BASE_URL or ANTHROPIC_BASE_URL.',
    );
  } else if (!host.isApp) {
    tell(`Start Loopscope to open the link, or run "loopscope show ${traces[0]?.id}".`);
  }
}

async function recordWith(store: Store, words: string[], options: RecordOptions): Promise<void> {
  const host = await findProxyHost(dataFolder(), store);
  const script = words.slice(1).filter((word) => SCRIPT.test(word));
  const session = await host.openSession({
    // The other arguments may hold a key.
    label: [...words.slice(0, 1), ...script.slice(0, 1)].map((word) => basename(word)).join(' '),
    upstreams: upstreamsFor(options.upstream ?? [], host.settings.upstreams),
    edits: options.edits === undefined ? undefined : await readFlightEdits(options.edits),
    replay: options.replay === undefined ? undefined : (await store.getByPrefix(options.replay)).id,
  });
  tellSwitches(host, options);
  let traces: TraceSummary[];
  try {
    const env = environmentFor(session, options.replay !== undefined);
    process.exitCode = await runToEnd(words, env, options.json === true);
  } finally {
    traces = await session.close();
  }
  tellTraces(traces, host);
  if (!options.json) return;
  const reports = await Promise.all(traces.map(({ id }) => store.report(id)));
  printJson({ status: process.exitCode, traces: reports });
}

export function record(words: string[], options: RecordOptions): Promise<void> {
  return withStore((store) => recordWith(store, words, options));
}
