import { homedir } from 'node:os';
import { basename, dirname, resolve } from 'node:path';
import { MAX_CONFIG_BYTES, type ConfigSource } from '../../shared/api/server-import-calls.ts';
import { InputError } from '../../shared/errors.ts';
import { isJsonObject, type JsonObject } from '../../shared/json.ts';
import { parseJsonText } from '../files/json-text.ts';
import { decodeText, readTextFile, refuseOversized } from '../files/text-file.ts';
import { withHome } from '../files/user-paths.ts';

const MAX_SERVERS = 500;
const PROJECT_SUBFOLDERS = ['.vscode', '.cursor', '.devcontainer'];
/** The root, then VS Code's settings, workspace and dev container files. */
const SECTIONS = [[], ['mcp'], ['settings', 'mcp'], ['customizations', 'vscode', 'mcp']];

export interface ConfigEntry {
  name: string;
  value: unknown;
  /** The project's folder, where the file or its place tells it. */
  workspace: string | undefined;
}

export interface ConfigDocument {
  name: string;
  entries: ConfigEntry[];
  /** VS Code's prompts, by id. */
  inputs: Map<unknown, JsonObject>;
}

function projectOf(path: string): string | undefined {
  const folder = dirname(path);
  if (/^\.mcp\.json$|\.code-workspace$/.test(basename(path))) return folder;
  const isProjects = PROJECT_SUBFOLDERS.includes(basename(folder)) && dirname(folder) !== homedir();
  return isProjects ? dirname(folder) : undefined;
}

const objectOf = (value: unknown): JsonObject => (isJsonObject(value) ? value : {});

const isServer = (value: unknown) =>
  ['command', 'url'].some((key) => typeof objectOf(value)[key] === 'string');

function entriesIn(servers: unknown, workspace: string | undefined): ConfigEntry[] {
  return Object.entries(objectOf(servers)).map(([name, value]) => ({ name, value, workspace }));
}

/** Copied from a README, it can have a code fence, no-break indents and no outer braces. */
function asJson(copied: string): string {
  const text = copied
    .replace(/^```\w*$/gm, '')
    .replace(/^[ \u00a0]+/gm, (indent) => ' '.repeat(indent.length));
  return /^\s*"[^"\n]*"\s*:/.test(text) ? `{${text}\n}` : text;
}

function documentOf(text: string, name: string, workspace?: string): ConfigDocument {
  const root = objectOf(parseJsonText(asJson(text), name));
  const sections = SECTIONS.map((keys) => keys.reduce((part, key) => objectOf(part[key]), root));
  const entries = [
    ...sections.flatMap((section) => [
      ...entriesIn(section.mcpServers, workspace),
      ...entriesIn(section.servers, workspace),
    ]),
    ...entriesIn(root['mcp.servers'], workspace),
    ...Object.entries(objectOf(root.projects)).flatMap(([folder, project]) =>
      entriesIn(objectOf(project).mcpServers, folder),
    ),
  ];
  if (entries.length === 0 && isServer(root)) {
    entries.push({ name: 'server', value: root, workspace });
  } else if (entries.length === 0 && Object.values(root).some(isServer)) {
    entries.push(...entriesIn(root, workspace));
  }
  if (entries.length > MAX_SERVERS) {
    throw new InputError(`${name} has more servers than the limit of ${MAX_SERVERS}.`);
  }
  const inputs = sections.flatMap((section) => [section.inputs].flat()).filter(isJsonObject);
  return { name, entries, inputs: new Map(inputs.map((input) => [input.id, input])) };
}

export async function readConfigDocument(source: ConfigSource): Promise<ConfigDocument> {
  if ('path' in source) {
    const path = resolve(withHome(source.path.trim()));
    const text = await readTextFile(path, MAX_CONFIG_BYTES);
    return documentOf(text, path, projectOf(path));
  }
  const [name, bytes] =
    'text' in source
      ? ['The pasted text', Buffer.from(source.text)]
      : [source.fileName, Buffer.from(source.data, 'base64')];
  refuseOversized(bytes.length, MAX_CONFIG_BYTES, name);
  return documentOf(decodeText(bytes, name), name);
}
