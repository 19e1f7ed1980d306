import { isJsonObject, type JsonObject } from '../json.ts';
import type { Path, Problem } from './finding.ts';
import { EXPECTATIONS } from './keywords.ts';
import { COMBINATORS, hasType, pathOf, type WalkedSchema } from './schema-walk.ts';
import { placeOf, quoted, valueInWords } from './wording.ts';

const MAX_PROPERTY_DEPTH = 10;
const BOUNDS = [
  ['minimum', 'maximum'],
  ['minLength', 'maxLength'],
  ['minItems', 'maxItems'],
  ['minProperties', 'maxProperties'],
] as const;

function invalid(path: Path, fault: string, fix: string): Problem {
  const message = `The schema is invalid: ${placeOf(path)} ${fault}.`;
  return { code: 'invalid-schema', severity: 'error', message, fix, path };
}

export function* rootType({ root }: WalkedSchema): Iterable<Problem> {
  const { type } = root.schema;
  if (type === 'object') return;
  yield {
    code: 'root-not-object',
    severity: 'error',
    message: `MCP, OpenAI and Anthropic need the type "object" at the root of the schema, which has ${type === undefined ? 'none' : valueInWords(type)}.`,
    fix: 'Set "type": "object" there, and put each parameter under "properties".',
    path: pathOf(root, 'type'),
  };
}

export function* invalidKeywords({ root, spots }: WalkedSchema): Iterable<Problem> {
  const allowsTuples = /draft-0\d|2019-09/.test(valueInWords(root.schema.$schema));
  for (const spot of spots) {
    if (!isJsonObject(spot.value) && typeof spot.value !== 'boolean') {
      const fault = `is ${valueInWords(spot.value)}, where a schema belongs`;
      yield invalid(pathOf(spot), fault, 'Write a schema there, such as {"type": "string"}.');
    }
    for (const [keyword, value] of Object.entries(spot.schema)) {
      const expected = EXPECTATIONS.get(keyword);
      if (!expected || value === undefined || expected.fits(value)) continue;
      const fix = `Make it ${expected.wanted}.`;
      yield invalid(pathOf(spot, keyword), `is ${valueInWords(value)}`, fix);
    }
    if (Array.isArray(spot.schema.items) && !allowsTuples) {
      yield invalid(
        pathOf(spot, 'items'),
        'is an array, which JSON Schema 2020-12 does not allow',
        'Give "items" one schema. For a tuple, list the positions in "prefixItems".',
      );
    }
  }
}

/** The schemas that apply to the very same value, so that a loop among them never ends. */
function sameValueSchemas(schema: JsonObject, { resolve }: WalkedSchema): JsonObject[] {
  const target = typeof schema.$ref === 'string' ? resolve(schema.$ref) : undefined;
  return [target, ...COMBINATORS.flatMap((keyword) => schema[keyword])].filter(isJsonObject);
}

/** Sets aside each schema whose successors are all set aside. The rest lead into a loop. */
function endlessSchemas(walked: WalkedSchema): Set<JsonObject> {
  const all = new Set(walked.spots.map(({ schema }) => schema));
  const unsettled = new Map<JsonObject, number>();
  const users = new Map<JsonObject, JsonObject[]>();
  for (const schema of all) {
    const successors = sameValueSchemas(schema, walked);
    unsettled.set(schema, successors.length);
    for (const successor of successors) {
      all.add(successor);
      if (!users.has(successor)) users.set(successor, []);
      users.get(successor)?.push(schema);
    }
  }
  const settled = [...all].filter((schema) => unsettled.get(schema) === 0);
  for (const schema of settled) {
    all.delete(schema);
    for (const user of users.get(schema) ?? []) {
      const left = (unsettled.get(user) ?? 0) - 1;
      unsettled.set(user, left);
      if (left === 0) settled.push(user);
    }
  }
  return all;
}

export function* brokenReferences(walked: WalkedSchema): Iterable<Problem> {
  let endless: Set<JsonObject> | undefined;
  for (const spot of walked.spots) {
    const { $ref } = spot.schema;
    if (typeof $ref !== 'string') continue;
    const broken = (fault: string, fix: string): Problem => ({
      code: 'broken-ref',
      severity: 'error',
      message: `The $ref ${quoted($ref)} at ${placeOf(pathOf(spot))} ${fault}.`,
      fix,
      path: pathOf(spot, '$ref'),
    });
    const target = walked.resolve($ref);
    if (target === undefined && !$ref.startsWith('#')) {
      yield broken(
        "points outside the schema. MCP clients do not fetch it, and OpenAI's strict mode refuses it",
        'Copy the definition into the schema.',
      );
    } else if (!isJsonObject(target) && typeof target !== 'boolean') {
      yield broken('leads to no schema', 'Correct the pointer, or add the definition.');
    } else if ((endless ??= endlessSchemas(walked)).has(spot.schema)) {
      yield broken(
        'leads round a loop of references, so no value can be checked against it',
        'Replace one reference in the loop with the schema that it stands for.',
      );
    }
  }
}

function isOfType(schema: JsonObject, value: unknown): boolean {
  if (Number.isInteger(value) && hasType(schema, 'integer')) return true;
  return hasType(schema, value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value);
}

function contradictionIn(schema: JsonObject): string | undefined {
  for (const [low, high] of BOUNDS) {
    const [least, most] = [schema[low], schema[high]];
    if (typeof least === 'number' && typeof most === 'number' && least > most) {
      return `${low} is ${least} and ${high} is ${most}`;
    }
  }
  if (!Array.isArray(schema.enum)) return undefined;
  if (schema.enum.length === 0) return 'its enum is empty';
  const isTyped = EXPECTATIONS.get('type')?.fits(schema.type);
  return isTyped && !schema.enum.some((value) => isOfType(schema, value))
    ? 'no value of its enum has its type'
    : undefined;
}

export function* impossibleValues({ spots }: WalkedSchema): Iterable<Problem> {
  for (const spot of spots) {
    const contradiction = contradictionIn(spot.schema);
    if (!contradiction) continue;
    const path = pathOf(spot);
    yield {
      code: 'impossible-value',
      severity: 'error',
      message: `No value fits ${placeOf(path)}: ${contradiction}.`,
      fix: 'Correct the keywords so that they agree, or remove the parameter.',
      path,
    };
  }
}

export function* deepNesting({ spots }: WalkedSchema): Iterable<Problem> {
  const spot = spots.find(({ depth }) => depth > MAX_PROPERTY_DEPTH);
  if (!spot) return;
  const path = pathOf(spot);
  yield {
    code: 'deep-nesting',
    severity: 'warning',
    message: `Objects are nested more than ${MAX_PROPERTY_DEPTH} deep at ${placeOf(path)}.`,
    fix: 'Flatten the parameters, or split the tool. A model has to get every level right.',
    path,
  };
}
