import { formFields, withDefaults } from '../../../shared/asks/form-fields.ts';
import type { JsonObject } from '../../../shared/json.ts';
import { validateArguments } from '../../agent/validate-arguments.ts';

/** What is wrong with a form's values, by the labels that the user sees. */
export function formFaults(schema: JsonObject, content: JsonObject | undefined) {
  const labels = new Map(formFields(schema).map(({ name, label }) => [name, label]));
  return validateArguments(schema, withDefaults(schema, content)).violations.map(
    ({ path: [name = ''], message }) => ({
      name: String(name),
      message: `${labels.get(String(name)) ?? 'The form'} ${message}`,
    }),
  );
}
