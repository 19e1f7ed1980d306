import { useState } from 'react';
import { messageOf } from '../../shared/errors.ts';
import { NO_CALL } from '../../shared/experiment/tool-keys.ts';
import { isJsonObject, type JsonObject } from '../../shared/json.ts';
import { Field, Select, TextArea, TextField } from '../ui/fields.tsx';

export function parseTyped(text: string, what: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`The ${what} are not valid JSON: ${messageOf(error)}`, { cause: error });
  }
}

interface Expectation {
  /** Undefined until the user has chosen. */
  expect: string | null | undefined;
  arguments?: JsonObject | undefined;
}

/** The expected tool and its arguments. `tools` is undefined when their names are not known. */
export function useExpectation(start: Expectation, tools: readonly string[] | undefined) {
  const [choice, setChoice] = useState(start.expect === null ? NO_CALL : (start.expect ?? ''));
  const [typed, setTyped] = useState(start.arguments ? JSON.stringify(start.arguments) : '');

  function read(): { expect: string | null; arguments?: JsonObject } {
    if (choice === NO_CALL) return { expect: null };
    if (typed.trim() === '') return { expect: choice.trim() };
    const wanted = parseTyped(typed, 'arguments');
    if (!isJsonObject(wanted)) throw new Error('Give the arguments as a JSON object.');
    return { expect: choice.trim(), arguments: wanted };
  }

  const choices = [
    ...(tools?.includes(choice) || choice === NO_CALL
      ? []
      : [{ value: choice, label: choice || 'Choose a tool' }]),
    ...(tools ?? []).map((name) => ({ value: name, label: name })),
    { value: NO_CALL, label: 'No tool' },
  ];
  const fields = (
    <>
      {tools ? (
        <Field label="Expected tool">
          {(control) => (
            <Select {...control} choices={choices} value={choice} onChange={setChoice} />
          )}
        </Field>
      ) : (
        <TextField
          mono
          label="Expected tool"
          hint={`A tool's name, or ${NO_CALL} when the model should call none.`}
          value={choice}
          onChange={setChoice}
        />
      )}
      {choice !== NO_CALL && (
        <Field label="Arguments" hint="Optional. The call must have these, and may have more.">
          {(control) => (
            <TextArea
              {...control}
              mono
              rows={2}
              spellCheck={false}
              placeholder='{"name": "value"}'
              value={typed}
              onChange={setTyped}
            />
          )}
        </Field>
      )}
    </>
  );
  return { fields, read, isChosen: choice.trim() !== '' };
}
