import { ListTree, Pencil, Trash2 } from 'lucide-react';
import { modelLabel } from '../../shared/agent/agent.ts';
import type { Arm, Plan } from '../../shared/experiment/plan.ts';
import { plural } from '../../shared/text.ts';
import { FORMAT_NAMES } from '../agents/format-choices.ts';
import { useTrace } from '../data/trace-queries.ts';
import { useAction } from '../data/use-action.ts';
import type { LiveExperiment } from '../experiments/use-experiment.ts';
import { deleteWithUndo, quoted } from '../state/undo.ts';
import { navigate } from '../state/view.ts';
import { KeepAsTestButton } from '../suites/keep-as-test.tsx';
import { fullTime } from '../traces/when.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { PageHeader } from '../ui/page-header.tsx';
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
  const { id, title, startedAt, status } = experiment;
  const { traceId, step } = plan.subject;
  const remove = useAction(() =>
    deleteWithUndo(
      { kind: 'experiment', id },
      {
        done: `Deleted the trial ${quoted(title)}.`,
        onDeleted: () => navigate({ page: 'trials' }),
        onRestored: () => navigate({ page: 'trials', experiment: id }),
      },
    ),
  );

  return (
    <PageHeader
      title={title}
      hint={`${title}\n${fullTime({ startedAt, addedAt: startedAt })}`}
      details={sharedFacts(plan).join(' · ')}
    >
      {traceId && step && <TraceActions plan={plan} traceId={traceId} step={step} />}
      {status !== 'running' && (
        <IconButton
          icon={Trash2}
          label="Delete the trial"
          disabled={remove.isPending}
          onClick={() => remove.mutate()}
        />
      )}
    </PageHeader>
  );
}
