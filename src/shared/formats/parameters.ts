import { isJsonObject, type JsonObject } from '../json.ts';

export interface Parameter {
  name: string;
  schema: JsonObject;
  required: boolean;
  /** The JSON types that it takes, other than null. Empty when the schema does not say. */
  types: string[];
}

/** A schema and the branches of its union, which is how an optional value is often declared. */
export function branchesOf(schema: JsonObject): JsonObject[] {
  return [schema, schema.anyOf, schema.oneOf].flat().filter(isJsonObject);
}

export function parameterOf(name: string, declared: unknown, required: boolean): Parameter {
  const schema = isJsonObject(declared) ? declared : {};
  const types = branchesOf(schema)
    .flatMap((branch) => branch.type)
    .filter((type): type is string => typeof type === 'string' && type !== 'null');
  return { name, schema, required, types };
}

/** The properties of an object schema, which may be malformed in any way. */
export function parametersOf(schema: JsonObject): Parameter[] {
  const properties = isJsonObject(schema.properties) ? schema.properties : {};
  const listed: unknown[] = Array.isArray(schema.required) ? schema.required : [];
  const required = new Set(listed.filter((name) => typeof name === 'string'));
  return [...new Set([...Object.keys(properties), ...required])].map((name) =>
    parameterOf(name, properties[name], required.has(name)),
  );
}

export function takesText({ types }: Parameter): boolean {
  return types.length === 0 || types.includes('string');
}
