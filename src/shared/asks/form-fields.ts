import { listOf, propertiesOf } from '../catalogue/schema-shapes.ts';
import { stringOf, type JsonObject } from '../json.ts';
import { objectOr } from '../wire/values.ts';

export interface FormOption {
  value: unknown;
  label: string;
}

export interface FormField {
  name: string;
  label: string;
  description: string | undefined;
  required: boolean;
  /** MCP allows only flat values. `json` is for a server that asks for more. */
  kind: 'text' | 'number' | 'boolean' | 'one' | 'many' | 'json';
  options: FormOption[];
  schema: JsonObject;
}

const textOrNothing = (value: unknown) => (typeof value === 'string' ? value : undefined);
const variantsOf = (schema: JsonObject) => listOf(schema.oneOf ?? schema.anyOf).map(objectOr);

function optionsOf(schema: JsonObject): FormOption[] {
  const option = (value: unknown, title: unknown) => ({
    value,
    label: textOrNothing(title) ?? stringOf(value),
  });
  if (Array.isArray(schema.enum)) {
    return schema.enum.map((value, index) => option(value, listOf(schema.enumNames)[index]));
  }
  const variants = variantsOf(schema);
  const areConstants = variants.every((variant) => 'const' in variant);
  return areConstants ? variants.map((variant) => option(variant.const, variant.title)) : [];
}

/** Pydantic writes an optional field as a choice between its type and null. */
function withoutNull(schema: JsonObject): JsonObject {
  const [only, ...others] = variantsOf(schema).filter(({ type }) => type !== 'null');
  if (!only || others.length > 0 || 'const' in only) return schema;
  return { ...only, ...schema };
}

function shapeOf(schema: JsonObject): Pick<FormField, 'kind' | 'options'> {
  const type = [schema.type].flat().find((name) => name !== 'null');
  const options = optionsOf(type === 'array' ? objectOr(schema.items) : schema);
  if (options.length > 0) return { kind: type === 'array' ? 'many' : 'one', options };
  if (type === 'string') return { kind: 'text', options };
  if (type === 'number' || type === 'integer') return { kind: 'number', options };
  return { kind: type === 'boolean' ? 'boolean' : 'json', options };
}

/** The fields of an elicitation's form, in the server's order. */
export function formFields(form: JsonObject): FormField[] {
  return [...propertiesOf(form)].map(([name, property]) => {
    const schema = withoutNull(objectOr(property));
    return {
      name,
      label: textOrNothing(schema.title) || name,
      description: textOrNothing(schema.description),
      required: listOf(form.required).includes(name),
      schema,
      ...shapeOf(schema),
    };
  });
}

/** A field that is left out takes its default. MCP has no null among a form's values. */
export function withDefaults(form: JsonObject, content: JsonObject = {}): JsonObject {
  const defaults = formFields(form).flatMap(({ name, schema }) =>
    schema.default === undefined || schema.default === null ? [] : [[name, schema.default]],
  );
  return { ...Object.fromEntries(defaults), ...content };
}
