import { createContext, use } from 'react';
import type { CallInput, CallOutput } from '../../shared/api/contract.ts';

type Read<Name extends 'traces.get' | 'traces.steps' | 'traces.events'> = (
  input: CallInput<Name>,
) => Promise<CallOutput<Name>>;

/** All that the panes read. They never call the core, so a file can feed them as well. */
export interface TraceSource {
  trace: Read<'traces.get'>;
  steps: Read<'traces.steps'>;
  events: Read<'traces.events'>;
}

export const TraceSourceContext = createContext<TraceSource | null>(null);

export function useTraceSource(): TraceSource {
  const source = use(TraceSourceContext);
  if (!source) throw new Error('A pane was rendered outside a TraceSourceContext.');
  return source;
}
