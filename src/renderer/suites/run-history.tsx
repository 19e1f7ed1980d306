import { Trash2 } from 'lucide-react';
import type { Experiment } from '../../shared/experiment/record.ts';
import { formatPercent } from '../../shared/experiment/wording.ts';
import { plural } from '../../shared/text.ts';
import { useAction } from '../data/use-action.ts';
import { deleteWithUndo } from '../state/undo.ts';
import { useView } from '../state/view.ts';
import { fullTime } from '../traces/when.ts';
import { IconButton } from '../ui/button.tsx';
import { Badge } from '../ui/display.tsx';

export const runTime = ({ startedAt }: Experiment) => fullTime({ startedAt, addedAt: startedAt });

/** Such as `57% → 100% passed`, over all the samples that were planned. */
export function runScore({ outcome, planned, status }: Experiment): string {
  if (!outcome) return status;
  const rates = outcome.arms.map(({ passed }) => (passed * outcome.arms.length) / planned);
  return `${rates.map(formatPercent).join(' → ')} passed`;
}

interface RunHistoryProps {
  runs: readonly Experiment[];
  shown: string;
  onOpen: (id: string) => void;
}

export function RunHistory({ runs, shown, onOpen }: RunHistoryProps) {
  const remove = useAction((id: string) =>
    deleteWithUndo(
      { kind: 'experiment', id },
      {
        done: 'Deleted the run.',
        onDeleted: () => id === shown && useView.setState({ experiment: null }),
      },
    ),
  );
  return (
    <ul className="suite-runs" aria-label="Runs">
      {runs.map((run) => {
        const { id, status, planned, outcome } = run;
        const hasEdit = outcome !== null && outcome.arms.length > 1;
        return (
          <li key={id} className="row" aria-current={id === shown}>
            <button type="button" className="row spacer numeric" onClick={() => onOpen(id)}>
              <b>{runScore(run)}</b>
              {hasEdit && <Badge tone="accent">with an edit</Badge>}
              {outcome && status !== 'done' && <Badge tone="warning">{status}</Badge>}
              <span className="spacer" />
              <span className="faint truncate">
                {plural(planned, 'request')} · {runTime(run)}
              </span>
            </button>
            <IconButton
              icon={Trash2}
              label="Delete this run"
              disabled={remove.isPending}
              onClick={({ detail }) => detail < 2 && remove.mutate(id)}
            />
          </li>
        );
      })}
    </ul>
  );
}
