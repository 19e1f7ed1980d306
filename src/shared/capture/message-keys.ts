import { canonicalJson } from '../catalogue/canonical-json.ts';
import { fingerprint } from '../findings/fingerprint.ts';
import { jsonOrNothing } from '../json.ts';
import { textOf, type CallPart, type Message } from '../trace/message.ts';

/** Clients parse arguments and write them back in their own spacing and order. */
export function callKey({ name, argumentsText }: Pick<CallPart, 'name' | 'argumentsText'>): string {
  const value = jsonOrNothing(argumentsText.trim() || '{}');
  return `${name} ${value === undefined ? argumentsText : canonicalJson(value)}`;
}

const keys = new WeakMap<Message, string>();

/** The same for a reply and for a client's copy of it, which may lack reasoning or have new ids. */
export function messageKey(message: Message): string {
  let key = keys.get(message);
  if (key === undefined) {
    const calls = message.parts.filter((part) => part.type === 'call');
    const content = calls.length > 0 ? calls.map(callKey) : textOf(message.parts).trim();
    keys.set(message, (key = fingerprint([message.role, content])));
  }
  return key;
}

/**
 * One key for each start of a history, of which the first may be `known`. System prompts often
 * change from call to call.
 */
export function prefixKeys(
  messages: readonly Message[],
  seed = '',
  known: readonly string[] = [],
): string[] {
  let key = seed;
  return messages.map((message, index) => {
    key =
      known[index] ?? (message.role === 'system' ? key : fingerprint(key + messageKey(message)));
    return key;
  });
}
