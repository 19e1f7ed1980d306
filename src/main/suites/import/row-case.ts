import { InputError } from '../../../shared/errors.ts';
import { describeIssues } from '../../../shared/issues.ts';
import { isJsonObject } from '../../../shared/json.ts';
import { suiteCaseSchema, type SuiteCase } from '../../../shared/suite/suite.ts';
import { parseJsonText } from '../../files/json-text.ts';
import { fieldsAmong, type Field, type Row } from './fields.ts';

const NO_CALL_WORDS = /^(|-|none|\(none\)|null|n\/a|no[ _-]?(tool|call))$/i;

/** A spreadsheet's cell holds JSON as text. */
function structured(value: unknown, field: Field): unknown {
  if (typeof value !== 'string') return value ?? undefined;
  if (value.trim() === '') return undefined;
  return parseJsonText(value, `the value of ${field}`) ?? undefined;
}

/** Also takes a bare definition, as OpenAI, Anthropic or MCP would list it. */
function chatTool(tool: unknown): unknown {
  if (!isJsonObject(tool) || tool.function !== undefined) return tool;
  const { name, description } = tool;
  const parameters = tool.parameters ?? tool.inputSchema ?? tool.input_schema;
  return { type: 'function', function: { name, description, parameters } };
}

/** A name, a call such as `{name, arguments}`, or a list of at most one of those. */
function expectedCall(value: unknown, tools: unknown): { name: unknown; arguments?: unknown } {
  if (typeof value === 'string' && /^\s*[[{]/.test(value)) {
    return expectedCall(structured(value, 'expect'), tools);
  }
  if (Array.isArray(value)) {
    if (value.length > 1) throw new InputError('it expects several calls, but a case scores one');
    return expectedCall(value[0] ?? null, tools);
  }
  if (isJsonObject(value)) {
    const call = isJsonObject(value.function) ? value.function : value;
    return { name: call.name, arguments: call.arguments ?? call.args };
  }
  if (typeof value !== 'string') return { name: value };
  const name = value.trim();
  const isTool =
    Array.isArray(tools) &&
    tools.some((tool) => isJsonObject(tool?.function) && tool.function.name === name);
  return { name: NO_CALL_WORDS.test(name) && !isTool ? null : name };
}

function contextOf(prompt: unknown, messages: unknown, system: unknown) {
  const isText = typeof prompt === 'string' || typeof prompt === 'number';
  const asked = isText && prompt !== '' ? String(prompt) : undefined;
  const given = messages ?? (isText ? undefined : (prompt ?? undefined));
  if (given === undefined && asked === undefined) throw new InputError('it has no prompt');
  if (given === undefined && !system) return { prompt: asked };
  if (given !== undefined && !Array.isArray(given)) {
    throw new InputError('its prompt is neither text nor a list of messages');
  }
  const earlier: unknown[] = given ?? [];
  const isInside = earlier.some((message) => isJsonObject(message) && message.content === asked);
  return {
    messages: [
      ...(system ? [{ role: 'system', content: system }] : []),
      ...earlier,
      ...(asked === undefined || isInside ? [] : [{ role: 'user', content: asked }]),
    ],
  };
}

export interface RowCase {
  case: SuiteCase;
  /** The names of the fields that were not used. */
  ignored: string[];
  /** The expected tool was an empty cell, which may have been an oversight. */
  isBlank: boolean;
}

export function caseOfRow({ values }: Row): RowCase {
  const fields = fieldsAmong([...values.keys()]);
  const get = (field: Field) => {
    const name = fields.get(field);
    return name === undefined ? undefined : values.get(name);
  };
  if (!fields.has('expect')) {
    throw new InputError('it names no expected tool. Give "expect" a name, or null for no call');
  }
  const listed = structured(get('tools'), 'tools');
  const tools = Array.isArray(listed) ? listed.map(chatTool) : listed;
  const expected = expectedCall(get('expect'), tools);
  const wanted =
    structured(get('arguments'), 'arguments') ?? structured(expected.arguments, 'arguments');
  const isGiven = (value: unknown) => value !== undefined && value !== null && value !== '';
  const optional = Object.entries({ id: get('id'), name: get('name'), arguments: wanted, tools });
  const parsed = suiteCaseSchema.safeParse({
    ...contextOf(get('prompt'), structured(get('messages'), 'messages'), get('system')),
    expect: expected.name,
    ...Object.fromEntries(optional.filter(([, value]) => isGiven(value))),
  });
  if (!parsed.success) throw new InputError(describeIssues(parsed.error));
  const used = new Set(fields.values());
  return {
    case: parsed.data,
    ignored: [...values.keys()].filter((name) => !used.has(name)),
    isBlank: get('expect') === '',
  };
}
