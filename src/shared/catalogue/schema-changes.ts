import { stringOf, type JsonObject } from '../json.ts';
import { clip } from '../text.ts';
import { hintsOf, type ToolDefinition } from '../trace/tool.ts';
import { canonicalJson, isSameJson } from './canonical-json.ts';
import { constraintChanges, type Difference } from './constraint-changes.ts';
import {
  listOf,
  propertiesOf,
  shapesOf,
  typeCovers,
  typeOfValue,
  valuesOf,
} from './schema-shapes.ts';

const MAX_CHANGES = 100;
const MAX_DEPTH = 40;

export interface SchemaChange {
  /** Such as `filter.tags[]`. Empty for the tool as a whole. */
  place: string;
  message: string;
  /** A call that worked before may now fail, or a reader of its result may. */
  breaking: boolean;
}

interface Change extends Difference {
  path: string[];
  kind?: 'added' | 'removed';
}

const here = (message: string, breaking: boolean): Change => ({ path: [], message, breaking });
const under = (name: string, changes: readonly Change[]) =>
  changes.map((change) => ({ ...change, path: [name, ...change.path] }));

function nameOf(shape: JsonObject): string {
  const values = valuesOf(shape);
  if (values) return clip(values.map((value) => JSON.stringify(value)).join(', '), 80);
  return shape.type === undefined ? 'any value' : stringOf(shape.type);
}

function takesTypeOf(after: JsonObject, before: JsonObject): boolean {
  const types = valuesOf(before)?.map(typeOfValue) ?? [before.type];
  return types.every((type) => typeCovers(after.type, type));
}

/** What `after` refuses or newly takes, against `before`. */
function differences(beforeRoot: JsonObject, afterRoot: JsonObject): Change[] {
  const known = new Map<string, Change[]>();

  function ofProperties(before: JsonObject, after: JsonObject, depth: number): Change[] {
    const [old, fresh] = [propertiesOf(before), propertiesOf(after)];
    const [wasRequired, required] = [listOf(before.required), listOf(after.required)];
    const names = new Set(
      [...old.keys(), ...fresh.keys(), ...wasRequired, ...required].map(stringOf),
    );
    return [...names].flatMap((name) => {
      const [was, is] = [wasRequired.includes(name), required.includes(name)];
      if (old.has(name) && !fresh.has(name)) {
        return under(name, [{ ...here('was removed', true), kind: 'removed' }]);
      }
      if (!old.has(name) && fresh.has(name)) {
        const added = is && !was ? here('is new and required', true) : here('is new', false);
        return under(name, [{ ...added, kind: 'added' }]);
      }
      const duty = was === is ? [] : [here(is ? 'is now required' : 'is now optional', is)];
      return under(name, [...duty, ...compare(old.get(name), fresh.get(name), depth + 1)]);
    });
  }

  function ofOthers(before: JsonObject, after: JsonObject, depth: number): Change[] {
    const [was, is] = [before.additionalProperties, after.additionalProperties];
    if (was === false && is === false) return [];
    if (is === false) return [here('no longer takes other properties', true)];
    if (was === false) return [here('now takes other properties', false)];
    return under('*', compare(was, is, depth + 1));
  }

  function ofItems(before: JsonObject, after: JsonObject, depth: number): Change[] {
    const [was, is] = [before, after].map(({ items, prefixItems, additionalItems }) =>
      Array.isArray(items)
        ? { first: items as unknown[], rest: additionalItems }
        : { first: listOf(prefixItems), rest: items },
    );
    if (!was || !is) return [];
    const length = Math.max(was.first.length, is.first.length);
    const placed = Array.from({ length }, (_, index) =>
      under(
        `[${index}]`,
        compare(was.first[index] ?? was.rest, is.first[index] ?? is.rest, depth + 1),
      ),
    );
    return [...placed.flat(), ...under('[]', compare(was.rest, is.rest, depth + 1))];
  }

  function ofShape(before: JsonObject, after: JsonObject, depth: number): Change[] {
    const isWidened = !valuesOf(before) && before.type !== after.type;
    return [
      ...(isWidened ? [here(`now takes ${nameOf(after)}, not only ${nameOf(before)}`, false)] : []),
      ...constraintChanges(before, after).map((change) => ({ ...change, path: [] })),
      ...ofProperties(before, after, depth),
      ...ofOthers(before, after, depth),
      ...ofItems(before, after, depth),
    ];
  }

  /** Each old alternative needs a new one that takes all it did. The nearest is reported. */
  function ofShapes(before: JsonObject[], after: JsonObject[], depth: number): Change[] {
    const matched = new Set<JsonObject>();
    const lost: string[] = [];
    const cost = (changes: Change[]) =>
      changes.reduce((sum, { breaking }) => sum + (breaking ? MAX_CHANGES : 1), 0);
    const changes = before.flatMap((shape) => {
      const [nearest] = after
        .filter((other) => takesTypeOf(other, shape))
        .map((other) => ({ other, found: ofShape(shape, other, depth) }))
        .toSorted((a, b) => cost(a.found) - cost(b.found));
      if (nearest) matched.add(nearest.other);
      else lost.push(nameOf(shape));
      return nearest?.found ?? [];
    });
    const [gone, gained] = [lost, after.filter((shape) => !matched.has(shape)).map(nameOf)].map(
      (names) => [...new Set(names)].join(' or '),
    );
    if (gone && gained) return [here(`takes ${gained} instead of ${gone}`, true), ...changes];
    if (gone) return [here(`no longer takes ${gone}`, true), ...changes];
    return gained ? [here(`now also takes ${gained}`, false), ...changes] : changes;
  }

  function compare(before: unknown = true, after: unknown = true, depth = 0): Change[] {
    if (depth > MAX_DEPTH) return isSameJson(before, after) ? [] : [here('was changed', true)];
    const pair = canonicalJson([before, after]);
    const earlier = known.get(pair);
    if (earlier) return earlier;
    // A recursive schema meets this pair again, and finds nothing more there.
    known.set(pair, []);
    const changes = ofShapes(shapesOf(before, beforeRoot), shapesOf(after, afterRoot), depth)
      .toSorted((a, b) => Number(b.breaking) - Number(a.breaking))
      .slice(0, MAX_CHANGES);
    known.set(pair, changes);
    return changes;
  }

  return isSameJson(beforeRoot, afterRoot) ? [] : compare(beforeRoot, afterRoot);
}

/** A result is read, not written, so it breaks by allowing more: the comparison runs backwards. */
function resultChanges(before: JsonObject | undefined, after: JsonObject | undefined): Change[] {
  if (!before) return after ? [here('now has a schema', false)] : [];
  if (!after) return [here('no longer has a schema', true)];
  return differences(after, before).flatMap(({ path, kind, breaking }): Change[] => {
    if (kind === 'added') return [{ path, message: 'was removed', breaking: true }];
    if (kind === 'removed') return [{ path, message: 'is new', breaking: false }];
    return breaking ? [{ path, message: 'can be absent or hold new values', breaking }] : [];
  });
}

function hintChanges(before: ToolDefinition, after: ToolDefinition): Change[] {
  const [was, is] = [hintsOf(before), hintsOf(after)];
  const words = {
    readOnly: 'read-only',
    destructive: 'destructive',
    idempotent: 'idempotent',
    openWorld: 'open-world',
  };
  return (['readOnly', 'destructive', 'idempotent', 'openWorld'] as const)
    .filter((hint) => was[hint] !== is[hint])
    .map((hint) => here(`The tool is ${is[hint] ? 'now' : 'no longer'} ${words[hint]}`, false));
}

/** How a tool's schemas and annotations changed, breaking changes first. Wording is left out. */
export function schemaChanges(before: ToolDefinition, after: ToolDefinition): SchemaChange[] {
  const ofArguments = differences(before.inputSchema, after.inputSchema).map((change) =>
    change.path.length > 0 ? change : { ...change, message: `The tool ${change.message}` },
  );
  const changes = [
    ...ofArguments,
    ...under('result', resultChanges(before.outputSchema, after.outputSchema)),
    ...hintChanges(before, after),
  ].map(({ path, message, breaking }) => ({
    place: path.map((name, index) => (index === 0 || name[0] === '[' ? name : `.${name}`)).join(''),
    message,
    breaking,
  }));
  return [...new Map(changes.map((change) => [JSON.stringify(change), change])).values()].toSorted(
    (a, b) => Number(b.breaking) - Number(a.breaking),
  );
}
