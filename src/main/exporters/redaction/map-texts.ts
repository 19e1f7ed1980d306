import { z } from 'zod';
import { isJsonObject, type JsonObject } from '../../../shared/json.ts';
import { traceEventSchema, type Recorded } from '../../../shared/trace/event.ts';
import { LIST_FIELDS } from '../../../shared/trace/packing.ts';

/** `key` is the name that the value stands under, or empty. */
export interface TextMapper {
  text(text: string, key: string): string;
  /** Only numbers in free-form JSON come here, where a string can take their place. */
  number(value: number, key: string): number | string;
  /** What messages and tools became. Each model call repeats those of the call before. */
  mapped?: WeakMap<object, unknown>;
}

/** They tie the events together, and hold nothing that was said. */
const LINKS = new Set(['seq', 'step', 'parent', 'from', 'group', 'call']);
const FIXED = [z.ZodEnum, z.ZodLiteral, z.ZodNumber, z.ZodBoolean];

const optionsByTag = new Map<z.ZodUnion, Map<unknown, unknown>>();

function optionFor(union: z.ZodUnion, value: unknown): unknown {
  if (!(union instanceof z.ZodDiscriminatedUnion) || !isJsonObject(value)) {
    return union.options.find((option) => z.safeParse(option, value).success);
  }
  const field = union.def.discriminator;
  const tag = value[field];
  // A failed parse is slow, and a long run has millions of parts.
  const known = optionsByTag.get(union) ?? new Map<unknown, unknown>();
  if (!known.has(tag)) {
    const fits = (option: unknown) =>
      option instanceof z.ZodObject && z.safeParse(option.shape[field], tag).success;
    optionsByTag.set(union, known.set(tag, union.options.find(fits)));
  }
  return known.get(tag);
}

function mapObject(schema: unknown, value: JsonObject, mapper: TextMapper): JsonObject {
  const shape: JsonObject = schema instanceof z.ZodObject ? schema.shape : {};
  const others = schema instanceof z.ZodRecord ? schema.valueType : undefined;
  const entries = new Map<string, unknown>();
  for (const [key, item] of Object.entries(value)) {
    const isNamed = Object.hasOwn(shape, key);
    const name = isNamed ? key : mapper.text(key, '');
    // Two keys may be masked alike.
    const free = entries.has(name) ? `${name} ${entries.size + 1}` : name;
    entries.set(free, mapValue(isNamed ? shape[key] : others, item, key, mapper));
  }
  return Object.fromEntries(entries);
}

function mapValue(schema: unknown, value: unknown, key: string, mapper: TextMapper): unknown {
  if (
    schema instanceof z.ZodOptional ||
    schema instanceof z.ZodNullable ||
    schema instanceof z.ZodDefault
  ) {
    return mapValue(schema.unwrap(), value, key, mapper);
  }
  if (schema instanceof z.ZodUnion) return mapValue(optionFor(schema, value), value, key, mapper);
  if (schema && FIXED.some((kind) => schema instanceof kind)) return value;
  if (typeof value === 'string') return mapper.text(value, key);
  if (typeof value === 'number') return mapper.number(value, key);
  if (isJsonObject(value)) return mapObject(schema, value, mapper);
  if (!Array.isArray(value)) return value;
  const element = schema instanceof z.ZodArray ? schema.element : undefined;
  const mapped = LIST_FIELDS.has(key) && element ? mapper.mapped : undefined;
  return value.map((item) => {
    if (!mapped || !isJsonObject(item)) return mapValue(element, item, '', mapper);
    if (!mapped.has(item)) mapped.set(item, mapValue(element, item, '', mapper));
    return mapped.get(item);
  });
}

/**
 * A copy of an event with all of its free text mapped. The schema tells what is free, so that a
 * field added later is covered, and a pattern such as `error` leaves the event's status alone.
 */
export function mapTexts(event: Recorded, mapper: TextMapper): Recorded {
  const said = Object.fromEntries(Object.entries(event).filter(([key]) => !LINKS.has(key)));
  return { ...event, ...(mapValue(traceEventSchema, said, '', mapper) as JsonObject) };
}
