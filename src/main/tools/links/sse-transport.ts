import {
  SdkErrorCode,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  type SSEClientTransportOptions,
} from '@modelcontextprotocol/client';
import { formatDuration } from '../../../shared/text.ts';
import { unlessAborted } from '../../children/wait.ts';

const ENDPOINT_WAIT_MS = 10_000;

/** The 2024 transport: one event stream, which names the address that messages are posted to. */
export class SseTransport extends SSEClientTransport {
  /** The stream has ended, and the session with it. */
  onLoss = () => {};
  /** An event source keeps only a failure's message, and the cause is what explains it. */
  readonly #failures: unknown[];

  constructor(url: URL, { fetch: send = fetch, ...options }: SSEClientTransportOptions) {
    const failures: unknown[] = [];
    super(url, {
      ...options,
      fetch: (address, init) =>
        send(address, init).catch((error: unknown) => {
          if (init?.method !== 'POST') failures.push(error);
          throw error;
        }),
    });
    this.#failures = failures;
  }

  override async start(): Promise<void> {
    const silence = AbortSignal.timeout(ENDPOINT_WAIT_MS);
    try {
      await unlessAborted(silence, super.start());
    } catch (error) {
      await this.close();
      throw this.#causeOf(error, silence.aborted);
    }
    const { onerror } = this;
    this.onerror = (error) => {
      onerror?.(error);
      if (!(error instanceof SseError)) return;
      // Left alone, the stream would reopen as a new session that was never initialised.
      this.onLoss();
      queueMicrotask(() => void this.close());
    };
  }

  #causeOf(error: unknown, wasSilent: boolean): unknown {
    if (wasSilent) {
      return new Error(
        `Its event stream named no endpoint in ${formatDuration(ENDPOINT_WAIT_MS)}.`,
      );
    }
    const status = error instanceof SseError ? (error.code ?? 0) : 0;
    if (status < 400) return this.#failures.at(-1) ?? error;
    return new SdkHttpError(SdkErrorCode.ClientHttpFailedToOpenStream, `HTTP ${status}`, {
      status,
    });
  }
}
