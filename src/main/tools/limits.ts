const MEBIBYTE = 1024 * 1024;

export const MAX_MESSAGE_BYTES = 128 * MEBIBYTE;
export const MESSAGE_TOO_LARGE = `It sent a message above the limit of ${MAX_MESSAGE_BYTES / MEBIBYTE} MiB.`;

/** Only the start of a refusal says anything. */
export const MAX_ERROR_BODY_BYTES = MEBIBYTE;

/** Of the notifications and requests that a server sends in one step. */
export const CHATTER_LIMITS = {
  recorded: { messages: 2000, bytes: 16 * MEBIBYTE },
  thinnedPauseMs: 1000,
  all: { messages: 100_000, bytes: 256 * MEBIBYTE },
};
export const CHATTER_THINNED =
  'The server sends very many messages. From here on, one a second is recorded.';
export const CHATTER_ENDLESS = `It kept sending messages that are no answer, past the limit of ${CHATTER_LIMITS.all.messages.toLocaleString('en-US')} or ${CHATTER_LIMITS.all.bytes / MEBIBYTE} MiB in one step.`;

/** For connecting and listing together. A launcher may first have to download the server. */
export const DISCOVERY_LIMIT_MS = 120_000;
export const MAX_LIST_PAGES = 1000;

/** How often one request is repeated with the input that its server asks for. */
export const MAX_INPUT_ROUNDS = 20;

/** However much progress a call reports, it ends after this many times its timeout. */
export const OVERALL_TIMEOUT_FACTOR = 30;

/** The longest delay that a Node timer takes. */
export const MAX_TIMER_MS = 2 ** 31 - 1;
