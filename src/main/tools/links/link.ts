import type { Transport } from '@modelcontextprotocol/client';
import type { ServerDescription } from '../../../shared/catalogue/server-details.ts';

export const CLOSED = 'The connection was closed.';

/** The way to one server. It outlives a transport, because a handshake can take several tries. */
export interface Link {
  readonly kind: ServerDescription['transport'];
  /** How long the first probe may go unanswered before the legacy handshake is tried. */
  readonly probeWaitMs: number;
  /** A sentence on why the link is of no more use, or null while it works. */
  readonly loss: string | null;
  /** A new transport. The server's process is started unless it is running. */
  open(): Promise<Transport>;
  /** From now on, `open` gives the HTTP+SSE transport. Only a link over HTTP can. */
  switchToSse?(): void;
  /** Resolves once a legacy server has a way to send notifications. */
  listening(): Promise<void>;
  /** A sentence or two for the user on why something failed. */
  explain(error: unknown): string;
  close(): Promise<void>;
}
