import { formFields, withDefaults, type FormField } from '../../shared/asks/form-fields.ts';
import { webAddressOf, type Answer, type Question } from '../../shared/asks/question.ts';
import { jsonOrNothing, type JsonObject } from '../../shared/json.ts';
import { plural } from '../../shared/text.ts';
import { textOf } from '../../shared/trace/message.ts';
import type { OpenQuestion } from '../tools/asks/host.ts';
import { formFaults } from '../tools/asks/form-faults.ts';
import { printable } from './terminal.ts';

export interface Dialogue {
  say(text: string): void;
  /** Rejects when the input ends, or the question lapses. */
  read(prompt: string): Promise<string>;
}

const YES = /^(y|yes|true)$/i;
const NO = /^(n|no|false)$/i;

const HINTS: Record<FormField['kind'], string> = {
  text: '',
  number: 'a number',
  boolean: 'y or n',
  one: 'its number',
  many: 'numbers, with commas between',
  json: 'JSON',
};

function describe(question: Question): string {
  if (question.kind === 'form') return `asks:\n${question.message}`;
  if (question.kind === 'url') {
    const address = webAddressOf(question.url)?.href ?? `${question.url} (not a web address)`;
    return `asks you to visit an address:\n${question.message}\n${address}`;
  }
  const { model, maxTokens, messages } = question;
  const limit = maxTokens === null ? '' : `, for up to ${plural(maxTokens, 'token')}`;
  const lines = messages.map(({ role, parts }) => {
    const images = parts.filter(({ type }) => type === 'image').length;
    return `${role}: ${textOf(parts)}${images > 0 ? ` [${plural(images, 'image')}]` : ''}`;
  });
  return [`asks to use the model ${model}${limit}:`, ...lines].join('\n');
}

/** What cannot be read is left as text, for the schema to refuse in its own words. */
function valueOf({ kind, options }: FormField, typed: string): unknown {
  const option = (word: string) =>
    (options[Number(word) - 1] ?? options.find(({ label }) => label === word))?.value ?? word;
  if (kind === 'text') return typed;
  if (kind === 'one') return option(typed);
  if (kind === 'many') return typed.split(',').map((word) => option(word.trim()));
  if (kind === 'boolean') return YES.test(typed) || (NO.test(typed) ? false : typed);
  return jsonOrNothing(typed) ?? typed;
}

async function fill(schema: JsonObject, { say, read }: Dialogue): Promise<JsonObject> {
  const defaults = new Map(Object.entries(withDefaults(schema)));
  let content: JsonObject = {};
  for (const field of formFields(schema)) {
    const { name, label, description, required, kind, options } = field;
    const lines = [description, ...options.map((each, at) => `  ${at + 1}. ${each.label}`)];
    if (lines.some(Boolean)) say(printable(lines.filter(Boolean).join('\n')));
    const ifEmpty = defaults.has(name)
      ? `Enter for ${JSON.stringify(defaults.get(name))}`
      : !required && 'optional';
    const hint = [HINTS[kind], ifEmpty].filter(Boolean).join('; ');
    for (;;) {
      const typed = (await read(printable(`${label}${hint && ` (${hint})`}: `))).trim();
      const tried = { ...content, ...(typed !== '' && { [name]: valueOf(field, typed) }) };
      const fault = formFaults(schema, tried).find((each) => each.name === name);
      if (!fault) {
        content = tried;
        break;
      }
      say(printable(`${fault.message}.`));
    }
  }
  return content;
}

const CHOICES: Record<Question['kind'], string> = {
  form: 'Answer it? [y]es / [N]o / [c]ancel: ',
  url: 'Open it yourself. Go on? [y]es / [N]o / [c]ancel: ',
  sampling: 'Allow it? [y]es / [N]o: ',
};

/** Puts a server's question to the user, one line at a time. */
export async function questionInTerminal(
  { server, tool, question }: OpenQuestion,
  dialogue: Dialogue,
): Promise<Answer> {
  dialogue.say(printable(`\nDuring ${tool}, the server ${server} ${describe(question)}`));
  for (;;) {
    const typed = (await dialogue.read(CHOICES[question.kind])).trim();
    if (typed === '' || NO.test(typed)) return { action: 'decline' };
    if (/^(c|cancel)$/i.test(typed)) return { action: 'cancel' };
    if (YES.test(typed)) break;
  }
  if (question.kind !== 'form') return { action: 'accept' };
  return { action: 'accept', content: await fill(question.schema, dialogue) };
}
