import { UNKNOWN_SERVER } from '../../shared/catalogue/entries.ts';
import { formatDuration } from '../../shared/text.ts';
import type { Step } from '../../shared/trace/step.ts';

export const serverLabel = (server: string): string =>
  server === UNKNOWN_SERVER ? 'Unknown server' : server;

export const RESULT_SIZE_NOTE = 'The median size of the text and images in a successful result.';
export const ERROR_RATE_NOTE =
  'Of the calls that got an answer. Denied and cancelled ones did not.';

/** The server's time, without any wait for approval. Null for a call that never reached it. */
export function formatCallTime({ activeAt, endedAt }: Step): string | null {
  return activeAt === null || endedAt === null ? null : formatDuration(endedAt - activeAt);
}
