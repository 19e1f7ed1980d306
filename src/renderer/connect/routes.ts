import { useQuery } from '@tanstack/react-query';
import { Cable, FileUp, RadioTower, SquareTerminal, Waypoints } from 'lucide-react';
import { RECORD_ORIGIN } from '../../shared/proxy/settings.ts';
import type { TraceSummary } from '../../shared/trace/summary.ts';
import { call } from '../data/client.ts';
import type { Place } from '../state/view.ts';

export type RouteId = Place['route'];

export const ROUTES = {
  proxy: {
    label: 'Model proxy',
    icon: Waypoints,
    summary:
      "Change your agent's base URL. Every model call passes through as it is, and is recorded.",
    awaited: 'model call',
  },
  record: {
    label: 'Record a command',
    icon: SquareTerminal,
    summary: 'The proxy for one run, with nothing to set up.',
    awaited: 'command',
  },
  tap: {
    label: 'MCP tap',
    icon: Cable,
    summary:
      "See what any MCP client sends to a server, even when you cannot reach the client's model.",
    awaited: 'MCP session',
  },
  otlp: {
    label: 'OpenTelemetry',
    icon: RadioTower,
    summary: 'Send the spans that your agent already emits.',
    awaited: 'span',
  },
  import: {
    label: 'Import a file',
    icon: FileUp,
    summary: 'Bring in a log or an export that you already have.',
    awaited: 'file',
  },
} satisfies Record<RouteId, unknown>;

const routeOf = ({ source, capture }: TraceSummary) =>
  source === 'proxy' && capture?.origin === RECORD_ORIGIN ? 'record' : source;

/** The latest trace that came by this route. Undefined until that is known. */
export function useArrival(route: RouteId): TraceSummary | null | undefined {
  const { data } = useQuery({
    queryKey: ['traces', 'arrivals'],
    queryFn: () => call('connect.arrivals', {}),
  });
  return data && (data.find((trace) => routeOf(trace) === route) ?? null);
}
