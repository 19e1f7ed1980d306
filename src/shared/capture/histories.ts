import type { Message } from '../trace/message.ts';
import { countShared } from '../trace/recent.ts';
import type { BookedCall } from './call-book.ts';
import { messageKey, prefixKeys } from './message-keys.ts';

export interface News {
  messages: Message[];
  /** The calls of the known reply that these messages follow. */
  turn: BookedCall[];
}

/** Every model call resends its history. This tells what in it has not been seen yet. */
export class Histories {
  readonly #prefixes = new Set<string>();
  readonly #replies = new Map<string, BookedCall[]>();
  readonly #lastTaken = new Map<string, { messages: Message[]; keys: string[] }>();
  readonly #lastContexts = new Map<string, string[]>();

  /** Sub-agents are threads of their own, though they may be given the same task. */
  take(messages: readonly Message[], thread: string): News {
    const last = this.#lastTaken.get(thread);
    const known = last?.keys.slice(0, countShared(last.messages, messages));
    const keys = prefixKeys(messages, thread, known);
    this.#lastTaken.set(thread, { messages: [...messages], keys });
    const knownTo = keys.findLastIndex((key) => this.#prefixes.has(key));
    // A history that was trimmed or handed over no longer starts as it did.
    const replyAt = messages.findLastIndex(
      (message) => message.role === 'assistant' && this.#replies.has(messageKey(message)),
    );
    for (const key of keys.slice(knownTo + 1)) this.#prefixes.add(key);
    const reply = messages[replyAt];
    return {
      messages: messages.slice(Math.max(knownTo, replyAt) + 1),
      turn: (reply && this.#replies.get(messageKey(reply))) ?? [],
    };
  }

  addReply(message: Message, calls: BookedCall[]): void {
    this.#replies.set(messageKey(message), calls);
  }

  /** How many leading messages the thread's previous call saw too. */
  seenBefore(context: readonly Message[], thread: string): number {
    const keys = context.map(messageKey);
    const last = this.#lastContexts.get(thread) ?? [];
    this.#lastContexts.set(thread, keys);
    const firstNew = keys.findIndex((key, index) => key !== last[index]);
    return firstNew < 0 ? keys.length : firstNew;
  }
}
