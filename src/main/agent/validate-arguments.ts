import { createContext, Script } from 'node:vm';
import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { messageOf } from '../../shared/errors.ts';
import { isJsonObject, type JsonObject } from '../../shared/json.ts';
import { onceEach } from '../../shared/once-each.ts';
import { clip } from '../../shared/text.ts';
import type { Violation } from '../../shared/trace/tool.ts';

const MAX_VIOLATIONS = 50;
const MAX_KEPT_SCHEMAS = 500;
const MAX_KEPT_LENGTH = 20_000;
const PATTERN_LIMIT_MS = 1000;
const TOO_SLOW = 'a pattern in it takes more than a second to match';

export interface Validation {
  violations: Violation[];
  /** Why nothing could be checked. The server then has the only say. */
  schemaProblem: string | null;
}

/** Patterns written for other languages often escape more than Unicode mode allows. */
const lenientRegExp = Object.assign(
  (pattern: string, flags: string) => {
    try {
      return new RegExp(pattern, flags);
    } catch {
      return new RegExp(pattern);
    }
  },
  { code: 'lenientRegExp' },
);

// `format` is an annotation, as JSON Schema 2020-12 has it: the server may accept more.
const OPTIONS = {
  strict: false,
  allErrors: true,
  verbose: true,
  ownProperties: true,
  validateFormats: false,
  validateSchema: false,
  meta: false,
  logger: false,
  code: { regExp: lenientRegExp },
} as const;

function compile({ $schema, $async: _async, ...schema }: JsonObject): ValidateFunction {
  const [declared, other] = /draft-0\d/.test(String($schema)) ? [Ajv, Ajv2020] : [Ajv2020, Ajv];
  try {
    return new declared(OPTIONS).compile(schema);
  } catch {
    // Many schemas are written in one dialect and declare the other, or none.
    return new other(OPTIONS).compile(schema);
  }
}

function pathOf(pointer: string, root: unknown): Violation['path'] {
  let value = root;
  return pointer
    .split('/')
    .slice(1)
    .map((escaped) => {
      const key = escaped.replaceAll('~1', '/').replaceAll('~0', '~');
      const container = value;
      value = Array.isArray(container)
        ? container[Number(key)]
        : isJsonObject(container) && container[key];
      return Array.isArray(container) ? Number(key) : key;
    });
}

function typeOf(value: unknown): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}

function violationOf(error: ErrorObject, args: JsonObject): Violation {
  const { keyword, data } = error;
  const params: JsonObject = error.params;
  const path = pathOf(error.instancePath, args);
  const about = (property: unknown, message: string) => ({
    path: [...path, String(property)],
    keyword,
    message,
  });
  switch (keyword) {
    case 'required':
      return about(params.missingProperty, 'is required');
    case 'additionalProperties':
    case 'unevaluatedProperties':
      return about(params.additionalProperty ?? params.unevaluatedProperty, 'is not in the schema');
    case 'type':
      return {
        path,
        keyword,
        message: `must be ${[params.type].flat().join(' or ')}, not ${typeOf(data)}`,
      };
    case 'enum':
      return {
        path,
        keyword,
        message: `must be one of ${clip(JSON.stringify(params.allowedValues), 300)}`,
      };
    case 'const':
      return {
        path,
        keyword,
        message: `must be ${clip(JSON.stringify(params.allowedValue), 300)}`,
      };
    default:
      return { path, keyword, message: error.message ?? `fails ${keyword}` };
  }
}

/** The branches of an `anyOf` each complain at the same place, though only one has to hold. */
function joinAlternatives(violations: Violation[]): Violation[] {
  const joined: Violation[] = [];
  for (const violation of violations) {
    const place = JSON.stringify(violation.path);
    const branches: Violation[] = [];
    if (violation.keyword === 'anyOf' || violation.keyword === 'oneOf') {
      while (JSON.stringify(joined.at(-1)?.path) === place) branches.unshift(...joined.splice(-1));
    }
    const message = [...new Set(branches.map((branch) => branch.message))].join('; or ');
    joined.push({ ...violation, message: message || violation.message });
  }
  return joined;
}

interface Compiled {
  validate: ValidateFunction;
  hasPattern: boolean;
}

/** Each of a thousand imported traces brings a copy of the same few schemas. */
const compiledByText = new Map<string, Compiled>();

const compiledFor = onceEach((schema: JsonObject): Compiled => {
  const text = JSON.stringify(schema);
  const compiled = compiledByText.get(text) ?? {
    validate: compile(schema),
    hasPattern: text.includes('"pattern'),
  };
  if (compiledByText.size >= MAX_KEPT_SCHEMAS) compiledByText.clear();
  if (text.length <= MAX_KEPT_LENGTH) compiledByText.set(text, compiled);
  return compiled;
});

const givenUp = new WeakSet<JsonObject>();
const timed = { script: new Script('work()'), context: createContext({ work: undefined }) };

/** A `pattern` can backtrack for years, and only a script can be stopped in the middle of one. */
function runBounded(schema: JsonObject, args: JsonObject): void {
  if (givenUp.has(schema)) throw new Error(TOO_SLOW);
  const { validate, hasPattern } = compiledFor(schema);
  if (!hasPattern) return void validate(args);
  timed.context.work = () => validate(args);
  try {
    timed.script.runInContext(timed.context, { timeout: PATTERN_LIMIT_MS });
  } catch (error) {
    if (!isJsonObject(error) || error.code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    givenUp.add(schema);
    throw new Error(TOO_SLOW, { cause: error });
  }
}

/** Never changes the arguments: no defaults, no coercion. */
export function validateArguments(schema: JsonObject, args: JsonObject): Validation {
  try {
    runBounded(schema, args);
    const errors = (compiledFor(schema).validate.errors ?? []).slice(0, MAX_VIOLATIONS);
    return {
      violations: joinAlternatives(errors.map((error) => violationOf(error, args))),
      schemaProblem: null,
    };
  } catch (error) {
    return { violations: [], schemaProblem: messageOf(error) };
  }
}
