import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { z } from 'zod';
import type { ServerSettings } from '../../shared/agent/agent.ts';
import { splitCommand } from '../../shared/agent/split-command.ts';
import { InputError, messageOf } from '../../shared/errors.ts';
import { describeIssues } from '../../shared/issues.ts';
import { isJsonObject } from '../../shared/json.ts';
import { plural } from '../../shared/text.ts';
import { MEGABYTE, readTextFile } from '../files/text-file.ts';
import { withHome } from '../files/user-paths.ts';
import { interpolate, type Scope } from './interpolate.ts';

const MAX_ENV_FILE_BYTES = MEGABYTE;
const MAX_ENTRY_LENGTH = 100_000;
const TRANSPORTS = new Map<string, ServerSettings['type']>([
  ['stdio', undefined],
  ['local', undefined],
  ['http', undefined],
  ['streamablehttp', undefined],
  ['sse', 'sse'],
]);

const text = z.string().nullish();
const scalar = z.union([z.string(), z.number(), z.boolean()], 'expected text').transform(String);
const pairs = z.record(z.string(), scalar.nullable()).nullish();
const scopes = z.union([z.string(), z.array(z.string()).transform((all) => all.join(' '))]);

const entrySchema = z.object({
  type: text,
  command: text,
  args: z.array(scalar).nullish(),
  env: pairs,
  envFile: text,
  cwd: text,
  url: text,
  headers: pairs,
  headersHelper: z.unknown().optional(),
  disabled: z.boolean().nullish(),
  /** Claude Code's and VS Code's. */
  oauth: z
    .object({
      clientId: text,
      clientSecret: text,
      callbackPort: z.number().optional(),
      scopes: scopes.optional(),
    })
    .nullish(),
  /** Cursor's. */
  auth: z.object({ CLIENT_ID: text, CLIENT_SECRET: text, scopes: scopes.optional() }).nullish(),
});

type Entry = z.infer<typeof entrySchema>;

export interface Converted {
  settings: ServerSettings;
  disabled: boolean;
  notes: string[];
}

export interface EntryScope extends Scope {
  /** The project's folder, if the file tells it. A server of a project starts there. */
  project: string | undefined;
}

function filledPairs(given: Entry['env'], scope: Scope): [string, string][] {
  return Object.entries(given ?? {}).flatMap(([name, value]) =>
    value === null ? [] : [[name, interpolate(value, scope)]],
  );
}

const recordOf = (entries: [string, string][]) =>
  entries.length > 0 ? Object.fromEntries(entries) : undefined;

/** An agent's relative paths start at its own folder, so the project's are made whole. */
function anchored(written: string, scope: Scope): string {
  const path = withHome(written);
  const isWhole = isAbsolute(path) || /^([A-Za-z]:[/\\]|\$\{)/.test(path);
  return isWhole ? path : resolve(scope.workspace(), path);
}

async function envFilePairs(written: string, scope: Scope, notes: string[]) {
  const path = anchored(interpolate(written, scope), scope);
  try {
    const variables = parseEnv(await readTextFile(path, MAX_ENV_FILE_BYTES));
    notes.push(`The variables in ${path} are copied. Later changes to that file will not be seen.`);
    return Object.entries(variables).map(([name, value = '']): [string, string] => [name, value]);
  } catch (error) {
    notes.push(`It lacks the variables of its envFile. ${messageOf(error)}`);
    return [];
  }
}

/** Cursor takes a whole command line in `command`. A path with a space in it is no such line. */
function wordsOf(command: string, args: string[], scope: Scope): string[] {
  const filled = interpolate(command, scope);
  const isLine = args.length === 0 && /^[\w.-]+\s/.test(command) && !existsSync(filled);
  const words = (isLine && splitCommand(command)) || [command, ...args];
  return words.map((word) => interpolate(word, scope));
}

async function stdioSettings(entry: Entry, scope: EntryScope, notes: string[]) {
  const [command = '', ...args] = wordsOf(entry.command?.trim() ?? '', entry.args ?? [], scope);
  const fromFile = entry.envFile ? await envFilePairs(entry.envFile, scope, notes) : [];
  return {
    command: /[/\\]/.test(command) ? anchored(command, scope) : command,
    args: args.length > 0 ? args : undefined,
    env: recordOf([...fromFile, ...filledPairs(entry.env, scope)]),
    cwd: entry.cwd ? anchored(interpolate(entry.cwd, scope), scope) : scope.project,
  };
}

function oauthSettings({ oauth, auth }: Entry, scope: Scope): ServerSettings['oauth'] {
  const port = oauth?.callbackPort;
  const given = {
    clientId: oauth?.clientId || auth?.CLIENT_ID || null,
    clientSecret: oauth?.clientSecret || auth?.CLIENT_SECRET || null,
    scope: oauth?.scopes || auth?.scopes || null,
    // The address that Claude Code has its users register.
    redirectUrl: port ? `http://localhost:${port}/callback` : null,
  };
  return recordOf(filledPairs(given, scope));
}

function httpSettings(entry: Entry, scope: Scope): ServerSettings {
  const url = interpolate(entry.url?.trim() ?? '', scope);
  if (!/^(https?:\/\/\S|\$\{)/i.test(url)) {
    const [, scheme] = /^(\w+):\/\//.exec(url) ?? [];
    throw new InputError(
      scheme
        ? `Loopscope cannot connect to a ${scheme}:// address.`
        : 'Its url is not an http or https address.',
    );
  }
  return {
    url,
    headers: recordOf(filledPairs(entry.headers, scope)),
    oauth: oauthSettings(entry, scope),
  };
}

function transportOf({ type }: Entry): ServerSettings['type'] {
  const key = (type || 'stdio').toLowerCase().replace(/[-_]/g, '');
  if (TRANSPORTS.has(key)) return TRANSPORTS.get(key);
  throw new InputError(`Loopscope does not have the transport "${type}".`);
}

/** Throws an InputError with the reason when the entry cannot be used. Runs nothing. */
export async function convertEntry(value: unknown, scope: EntryScope): Promise<Converted> {
  if (!isJsonObject(value)) throw new InputError('It is not an object.');
  if (JSON.stringify(value).length > MAX_ENTRY_LENGTH) {
    throw new InputError(
      `It is longer than the limit of ${plural(MAX_ENTRY_LENGTH, 'character')}.`,
    );
  }
  const { data: entry, error } = entrySchema.safeParse(value);
  if (error) throw new InputError(`It is malformed: ${describeIssues(error)}.`);
  const type = transportOf(entry);
  const isRemote = entry.url && (!entry.command || /http|sse/i.test(entry.type ?? ''));
  if (!isRemote && !entry.command?.trim()) throw new InputError('It has no command and no url.');

  const notes: string[] = [];
  const settings = isRemote
    ? { type, ...httpSettings(entry, scope) }
    : await stdioSettings(entry, scope, notes);
  if (entry.headersHelper !== undefined) {
    notes.push(
      'Its headersHelper is a command, which Loopscope never runs. Add those headers yourself, or sign in.',
    );
  }
  if (entry.disabled) notes.push('It is switched off in the file.');
  const otherTransports = isRemote ? /^(command|args|env|envFile|cwd)$/ : /^(url|headers|o?auth)$/;
  const ignored = Object.keys(value).filter(
    (key) => !Object.hasOwn(entrySchema.shape, key) || otherTransports.test(key),
  );
  if (ignored.length > 0) notes.push(`Left out: ${ignored.join(', ')}.`);
  return { settings, disabled: entry.disabled ?? false, notes };
}
