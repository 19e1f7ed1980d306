import { ArrowRight, CircleCheck } from 'lucide-react';
import { plural } from '../../shared/text.ts';
import { useDocumentTitle } from '../shell/use-document-title.ts';
import { navigate, useView } from '../state/view.ts';
import { fullTime } from '../traces/when.ts';
import { Button } from '../ui/button.tsx';
import { PageHeader } from '../ui/page-header.tsx';
import { ImportSetup, OtlpSetup, RecordSetup, TapSetup } from './other-routes.tsx';
import { ProxySetup } from './proxy-setup.tsx';
import { ROUTES, useArrival, type RouteId } from './routes.ts';
import './connect.css';

const SETUPS = {
  proxy: ProxySetup,
  record: RecordSetup,
  tap: TapSetup,
  otlp: OtlpSetup,
  import: ImportSetup,
};

function Arrival({ route }: { route: RouteId }) {
  const trace = useArrival(route);
  return (
    <output className="arrival row" aria-label="Arrival" data-tone={trace ? 'success' : 'neutral'}>
      {trace === null && (
        <>
          <span className="arrival-pulse" aria-hidden />
          <span className="muted">Waiting for the first {ROUTES[route].awaited}</span>
        </>
      )}
      {trace && (
        <>
          <CircleCheck aria-hidden />
          <strong>Received</strong>
          <span className="truncate">{trace.title}</span>
          <span className="arrival-details spacer faint numeric truncate">
            {plural(trace.steps, 'step')} · {fullTime({ ...trace, startedAt: null })}
          </span>
          <Button icon={ArrowRight} onClick={() => navigate({ trace: trace.id })}>
            Open the trace
          </Button>
        </>
      )}
    </output>
  );
}

export function ConnectPage() {
  const route = useView((view) => view.route);
  const { label, summary } = ROUTES[route];
  const Setup = SETUPS[route];
  useDocumentTitle('Connect your agent');
  return (
    <div className="connect-page" key={route}>
      <PageHeader title={label} details={summary} />
      <div className="connect-parts">
        <Arrival route={route} />
        <Setup />
      </div>
    </div>
  );
}
