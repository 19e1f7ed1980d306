import { isJsonObject } from '../../json.ts';
import { clip } from '../../text.ts';
import { repaired } from '../notes.ts';
import { parametersOf, takesText, type Parameter } from '../parameters.ts';
import { isEncodedObject, NO_INPUT, readEncodedObject } from '../values/read-arguments.ts';
import type { Range } from '../values/read-value.ts';
import { Unreadable, type ReadCall, type Reading } from './reading.ts';

const NO_VALUE =
  /^\(?(?:none|null|n\/a|nothing|empty|no (?:input|arguments|parameters)(?: needed| required)?|)\)?\.?$/i;

export function parametersFor(reading: Reading, name: string): Parameter[] {
  return parametersOf(reading.tools.get(name)?.parameters ?? {});
}

/** The parameter that a value with no name can only be meant for. */
export function soleParameter(parameters: readonly Parameter[]): Parameter | undefined {
  const required = parameters.filter((parameter) => parameter.required);
  const candidates = required.length > 0 ? required : parameters;
  return candidates.length === 1 ? candidates[0] : undefined;
}

export function meansNoInput(text: string): boolean {
  return NO_VALUE.test(text);
}

/** `where` is the part of the reply to blame if the tool does need an input. */
export function callWithoutInput(reading: Reading, name: string, where: Range): ReadCall {
  const needed = parametersFor(reading, name).filter((parameter) => parameter.required);
  if (needed.length > 0) {
    const names = needed.map((parameter) => parameter.name).join(', ');
    throw new Unreadable(`The action ${name} has no input, but the tool needs: ${names}.`, where);
  }
  reading.note(NO_INPUT);
  return { name, argumentsText: '', arguments: {} };
}

/** Turns an action's input, of any type, into a tool's arguments. */
export function callWithValue(
  reading: Reading,
  name: string,
  value: unknown,
  range: Range,
): ReadCall {
  const call = { name, argumentsText: reading.slice(range) };
  if (isJsonObject(value)) return { ...call, arguments: value };
  if (value === null || value === '') return callWithoutInput(reading, name, range);
  if (typeof value === 'string' && isEncodedObject(value)) {
    const decoded = readEncodedObject(value);
    if (!decoded.ok)
      throw new Unreadable(`The input is not valid JSON: ${decoded.problem}.`, range);
    reading.note(...decoded.notes);
    return { ...call, arguments: decoded.arguments };
  }

  const problem = `The input of ${clip(name, 80)} is not a JSON object`;
  if (!reading.tools.has(name)) return { ...call, arguments: null, problem: `${problem}.` };
  const parameters = parametersFor(reading, name);
  const isOptional = parameters.every((each) => !each.required);
  if (isOptional && typeof value === 'string' && meansNoInput(value)) {
    return callWithoutInput(reading, name, range);
  }
  const parameter = soleParameter(parameters);
  if (!parameter || (Array.isArray(value) && !parameter.types.includes('array'))) {
    const names = parameters.map((each) => each.name).join(', ');
    const expected = names ? `The object's keys are: ${names}.` : 'Give {} for no arguments.';
    throw new Unreadable(`${problem}. ${expected}`, range);
  }
  if (!parameter.required || !takesText(parameter) || typeof value !== 'string') {
    reading.note(repaired(`The input was not an object, and was given to "${parameter.name}".`));
  }
  return { ...call, arguments: { [parameter.name]: value } };
}
