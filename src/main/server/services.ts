import type { z } from 'zod';
import type { Call } from '../../shared/api/call.ts';
import { InputError, messageOf } from '../../shared/errors.ts';
import type { AgentLibrary } from '../agent/agent-library.ts';
import type { Runs } from '../agent/runs.ts';
import type { Experiments } from '../experiments/experiments.ts';
import type { ModelProxy } from '../proxy/model-proxy.ts';
import { Masker } from '../secrets/masker.ts';
import type { Variables } from '../secrets/variables.ts';
import type { Store } from '../store/store.ts';

export interface Services {
  home: string;
  store: Store;
  runs: Runs;
  experiments: Experiments;
  agents: AgentLibrary;
  variables: Variables;
  proxy: ModelProxy;
  /** The core awaits these as it closes, before the store goes. */
  onClose(close: () => Promise<void>): void;
  /** Reports a failure that no caller is waiting for. */
  onFault(error: unknown): void;
}

/** A call with nothing to tell may return nothing. */
type Answer<Output> = Output extends Record<string, never> ? void : Output;

/** A large answer is best made in a worker, and given as the bytes of its JSON. */
export type HandlersOf<Calls extends Record<string, Call>> = {
  [Name in keyof Calls]: (
    input: z.output<Calls[Name]['input']>,
  ) => Promise<Answer<z.output<Calls[Name]['output']>> | Uint8Array>;
};

/** A server's refusal often quotes the key that it refused. */
export function refuseMasked(secrets: string[]): (error: unknown) => never {
  return (error) => {
    throw new InputError(new Masker(secrets).text(messageOf(error)));
  };
}
