import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { messageOf } from '../../shared/errors.ts';
import { isJsonObject, stringOf, type JsonObject } from '../../shared/json.ts';
import { clip } from '../../shared/text.ts';
import type { Violation } from '../../shared/trace/tool.ts';
import { boundedChecker } from './bounded-schema.ts';

const MAX_VIOLATIONS = 50;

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
  // Ajv's test for whether to inline doubles its work with each nested list.
  inlineRefs: false,
  code: { regExp: lenientRegExp },
} as const;

function compile({ $schema, $async: _async, ...schema }: JsonObject): ValidateFunction {
  const [declared, other] = /draft-0\d/.test(stringOf($schema)) ? [Ajv, Ajv2020] : [Ajv2020, Ajv];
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

const errorsIn = boundedChecker((schema) => {
  const validate = compile(schema);
  return (value) => {
    validate(value);
    return (validate.errors ?? []).slice(0, MAX_VIOLATIONS);
  };
});

/** Never changes the arguments: no defaults, no coercion. */
export function validateArguments(schema: JsonObject, args: JsonObject): Validation {
  try {
    const errors = errorsIn(schema, args);
    return {
      violations: joinAlternatives(errors.map((error) => violationOf(error, args))),
      schemaProblem: null,
    };
  } catch (error) {
    return { violations: [], schemaProblem: messageOf(error) };
  }
}
