import { useQueryClient } from '@tanstack/react-query';
import { ListTree, Pencil, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { modelLabel } from '../../shared/agent/agent.ts';
import type { Arm, Plan } from '../../shared/experiment/plan.ts';
import { plural } from '../../shared/text.ts';
import { FORMAT_NAMES } from '../agents/format-choices.ts';
import { call } from '../data/client.ts';
import { useTrace } from '../data/trace-queries.ts';
import type { LiveExperiment } from '../experiments/use-experiment.ts';
import { navigate } from '../state/view.ts';
import { KeepAsTestButton } from '../suites/keep-as-test.tsx';
import { fullTime } from '../traces/when.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { ConfirmDialog } from '../ui/confirm-dialog.tsx';
import { ownTemperature } from './draft.ts';
import { openTrial } from './open-trial.ts';

function temperatureFact({ model }: Arm): string {
  const temperature = ownTemperature(model);
  return temperature === undefined ? 'default temperature' : `temperature ${temperature}`;
}

/** What holds for every arm. */
function sharedFacts({ arms, samples, shuffle }: Plan): string[] {
  const shared = (read: (arm: Arm) => string) => {
    const values = new Set(arms.map(read));
    return values.size === 1 ? [...values] : [];
  };
  return [
    ...shared(({ model }) => modelLabel(model)),
    ...shared(({ format }) => FORMAT_NAMES[format]),
    ...shared(temperatureFact),
    `${plural(samples, 'sample')} per arm`,
    ...(shuffle ? ['shuffled tools'] : []),
  ];
}

function TraceActions({ plan, traceId, step }: { plan: Plan; traceId: string; step: string }) {
  const { data: trace } = useTrace(traceId);
  if (trace === undefined) return null;
  if (trace === null) return <span className="absent">Its trace has been deleted.</span>;
  return (
    <>
      <Button icon={Pencil} onClick={() => openTrial({ traceId, step, plan })}>
        Edit and try again
      </Button>
      <KeepAsTestButton traceId={traceId} step={step} expect={plan.cases[0]?.expect} />
      <IconButton
        icon={ListTree}
        label="Open the trace"
        onClick={() => navigate({ trace: traceId, step })}
      />
    </>
  );
}

export function TrialHeader({ trial: { experiment, plan } }: { trial: LiveExperiment }) {
  const { id, title, startedAt, received, status } = experiment;
  const { traceId, step } = plan.subject;
  const client = useQueryClient();
  const [deleting, setDeleting] = useState(false);
  async function remove() {
    await call('experiments.delete', { id });
    navigate({ page: 'trials' });
    client.removeQueries({ queryKey: ['experiment', id] });
    await client.invalidateQueries({ queryKey: ['experiments'] });
  }
  return (
    <header className="trial-header row">
      <div className="spacer">
        <h1 className="truncate" title={`${title}\n${fullTime({ startedAt, addedAt: startedAt })}`}>
          {title}
        </h1>
        <p className="muted">{sharedFacts(plan).join(' · ')}</p>
      </div>
      <div className="row">
        {traceId && step && <TraceActions plan={plan} traceId={traceId} step={step} />}
        {status !== 'running' && (
          <IconButton icon={Trash2} label="Delete the trial" onClick={() => setDeleting(true)} />
        )}
      </div>
      {deleting && (
        <ConfirmDialog
          title="Delete this trial?"
          description={`Its ${plural(received, 'sample')} will be gone for good. The trace and any saved edit stay.`}
          verb="Delete"
          onConfirm={remove}
          onClose={() => setDeleting(false)}
        />
      )}
    </header>
  );
}
