import { Hourglass, Square } from 'lucide-react';
import { useEffect, useState } from 'react';
import { plural } from '../../shared/text.ts';
import { call } from '../data/client.ts';
import { useAction } from '../data/use-action.ts';
import { Button } from '../ui/button.tsx';
import type { LiveExperiment } from './use-experiment.ts';
import './experiments.css';

const TICK_MS = 250;

function Wait({ until }: { until: number }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), TICK_MS);
    return () => clearInterval(timer);
  }, []);
  return (
    <span className="run-wait row" data-tone="warning">
      <Hourglass aria-hidden />
      The server asked for a wait: {Math.max(0, Math.ceil((until - now) / 1000))} s left
    </span>
  );
}

type Run = Pick<LiveExperiment, 'experiment' | 'waitingUntil' | 'canCancel'>;

/** Shows nothing once the run has ended. */
export function RunProgress({ run: { experiment, waitingUntil, canCancel } }: { run: Run }) {
  const { id, status, received, planned } = experiment;
  const stop = useAction(() => call('experiments.cancel', { id }));
  if (status !== 'running') return null;
  return (
    <div className="run-progress row">
      <div className="spacer">
        <p className="row numeric">
          <span className="spacer">
            <b>{received.toLocaleString('en-US')}</b> of {plural(planned, 'request')}
          </span>
          {waitingUntil !== null && <Wait until={waitingUntil} />}
        </p>
        <progress value={received} max={planned} aria-label="Requests that have come back" />
      </div>
      {canCancel ? (
        <Button icon={Square} busy={stop.isPending} onClick={() => stop.mutate()}>
          Stop and keep
        </Button>
      ) : (
        <span className="faint">Another process is running it</span>
      )}
    </div>
  );
}
