import { FlaskConical } from 'lucide-react';
import type { Experiment, Outcome } from '../../shared/experiment/record.ts';
import { plural } from '../../shared/text.ts';
import { Paged } from '../content/fold.tsx';
import { useExperimentList } from '../experiments/use-experiment.ts';
import { VerdictBadge } from '../experiments/verdict-badge.tsx';
import { navigate, useView } from '../state/view.ts';
import { fullTime, shortTime } from '../traces/when.ts';
import { EmptyState, Pending } from '../ui/display.tsx';
import { SidebarRow, SpareDetail } from '../ui/sidebar-row.tsx';
import { StatusIcon } from '../ui/step-icons.tsx';

const PAGE_SIZE = 25;
const MAX_LISTED = 1000;
const EARLY_ENDS = {
  cancelled: 'cancelled',
  stopped: 'error',
  interrupted: 'interrupted',
} as const;

function Verdict({ outcome: { arms, verdicts, voidedBy } }: { outcome: Outcome }) {
  const [verdict] = verdicts;
  if (!verdict) return null;
  const meaningless = Boolean(voidedBy[0]) || arms.some(({ answered }) => answered === 0);
  return <VerdictBadge verdict={verdict} meaningless={meaningless} />;
}

function summaryOf({ outcome, received, planned }: Experiment): string {
  if (!outcome) return `${received} of ${planned}`;
  if (outcome.arms.length > 2) return plural(outcome.arms.length, 'arm');
  return outcome.arms.map(({ passed, answered }) => `${passed}/${answered}`).join(' → ');
}

function TrialRow({ trial }: { trial: Experiment }) {
  const { id, title, status, startedAt, outcome } = trial;
  const isOpen = useView((view) => view.experiment === id);
  const time = { startedAt, addedAt: startedAt };
  return (
    <li>
      <SidebarRow
        icon={
          status === 'done' ? (
            <FlaskConical aria-hidden />
          ) : (
            <StatusIcon status={status === 'running' ? status : EARLY_ENDS[status]} />
          )
        }
        title={title}
        details={
          <>
            <span className="muted truncate" title={fullTime(time)}>
              {summaryOf(trial)}
            </span>
            <SpareDetail text={shortTime(time)} />
            {outcome?.arms.length === 2 && <Verdict outcome={outcome} />}
          </>
        }
        isOpen={isOpen}
        onOpen={() => navigate({ page: 'trials', experiment: id })}
      />
    </li>
  );
}

export function TrialList() {
  const { data: trials, error } = useExperimentList({ kind: 'trial', limit: MAX_LISTED });
  return (
    <div className="sidebar-list">
      {!trials && <Pending error={error} />}
      {trials?.length === 0 && (
        <EmptyState icon={FlaskConical} title="No trials yet">
          Each one that you run is kept here.
        </EmptyState>
      )}
      {trials && trials.length > 0 && (
        <ul aria-label="Trials">
          <Paged items={trials} pageSize={PAGE_SIZE}>
            {(trial) => <TrialRow key={trial.id} trial={trial} />}
          </Paged>
        </ul>
      )}
    </div>
  );
}
