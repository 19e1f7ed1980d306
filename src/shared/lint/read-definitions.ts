import { isJsonObject, type JsonObject } from '../json.ts';
import type { ToolDefinition } from '../trace/tool.ts';
import { HINTS } from './annotation-rules.ts';
import type { ToolContext } from './check-tool.ts';
import type { LintFinding, Path } from './finding.ts';
import { valueInWords } from './wording.ts';

const SCHEMA_FIELDS = ['inputSchema', 'input_schema', 'parameters'];
const NO_PARAMETERS = { type: 'object', properties: {}, additionalProperties: false };

export interface ToolList {
  tools: { definition: ToolDefinition; context: ToolContext }[];
  /** What was found while reading. */
  findings: LintFinding[];
}

function malformedTool(tool: string, message: string, fix: string, path: Path = []) {
  return { tool, code: 'malformed-tool', severity: 'error', message, fix, path } as const;
}

export function hasSchemaField(entry: JsonObject): boolean {
  return ['function', ...SCHEMA_FIELDS].some((field) => field in entry);
}

export function looksLikeTool(entry: unknown): boolean {
  if (!isJsonObject(entry) || 'role' in entry) return false;
  return (
    'name' in entry || 'description' in entry || hasSchemaField(entry) || entry.type === 'function'
  );
}

/** Such as `{"type": "web_search"}`: the provider's own, with no schema to check. */
function isHosted(entry: JsonObject): boolean {
  return (
    typeof entry.type === 'string' &&
    !['function', 'object'].includes(entry.type) &&
    !hasSchemaField(entry)
  );
}

/** Reports each field of the wrong shape and leaves it out, so that the rest is still checked. */
function readEntry(entry: JsonObject, label: string, list: ToolList): void {
  const fields = isJsonObject(entry.function) ? entry.function : entry;
  const schemaField = SCHEMA_FIELDS.find((field) => field in fields);
  const isOpenAi = entry.type === 'function' || fields !== entry || schemaField === 'parameters';
  const name = typeof fields.name === 'string' && fields.name !== '' ? fields.name : null;
  const report = (path: Path, value: unknown, wanted: string) => {
    const fault = value === undefined ? 'is missing' : `is ${valueInWords(value)}`;
    const message = `The field "${path.join('.')}" ${fault}.`;
    list.findings.push(malformedTool(name ?? label, message, `Make it ${wanted}.`, path));
  };
  /** Some serialisers write null for a field that is not set. */
  function optional<Value>(
    from: JsonObject,
    path: string[],
    fits: (value: unknown) => value is Value,
    wanted: string,
  ): Value | undefined {
    const value = from[path.at(-1) ?? ''] ?? undefined;
    if (value === undefined || fits(value)) return value;
    report(path, value, wanted);
    return undefined;
  }
  const isText = (value: unknown) => typeof value === 'string';
  const isFlag = (value: unknown) => typeof value === 'boolean';

  if (name === null) report(['name'], fields.name, 'the name that the model calls the tool by');
  const written = fields[schemaField ?? 'inputSchema'];
  // OpenAI takes a function whose `parameters` are absent or empty.
  const isBlank = isJsonObject(written) ? Object.keys(written).length === 0 : written == null;
  const schema = isOpenAi && isBlank ? NO_PARAMETERS : written;
  if (!isJsonObject(schema)) {
    const wanted = 'a JSON Schema object, such as {"type": "object", "properties": {}}';
    report([schemaField ?? 'inputSchema'], schema, wanted);
  }
  const annotations = optional(fields, ['annotations'], isJsonObject, 'an object') ?? {};
  const hints = HINTS.map((hint) => [
    hint,
    optional(annotations, ['annotations', hint], isFlag, 'true or false'),
  ]);
  const definition = {
    title: optional(fields, ['title'], isText, 'a string'),
    description: optional(fields, ['description'], isText, 'a string'),
    inputSchema: isJsonObject(schema) ? schema : NO_PARAMETERS,
    outputSchema: optional(fields, ['outputSchema'], isJsonObject, 'a JSON Schema object'),
    annotations: { ...annotations, ...Object.fromEntries(hints) },
  };
  const context = {
    isMcp: !isOpenAi && schemaField !== 'input_schema',
    strict: isOpenAi ? optional(fields, ['strict'], isFlag, 'true or false') : undefined,
  };
  if (name !== null) list.tools.push({ definition: { name, ...definition }, context });
}

/** Reads definitions in the form of MCP, of OpenAI (Chat or Responses) or of Anthropic. */
export function readDefinitions(entries: readonly unknown[]): ToolList {
  const list: ToolList = { tools: [], findings: [] };
  for (const [index, entry] of entries.entries()) {
    const label = `(tool ${index + 1})`;
    if (!isJsonObject(entry)) {
      const message = `The entry is ${valueInWords(entry)}, not a tool.`;
      list.findings.push(malformedTool(label, message, 'Remove it, or write a definition there.'));
    } else if (!isHosted(entry)) {
      readEntry(entry, label, list);
    }
  }
  return list;
}
