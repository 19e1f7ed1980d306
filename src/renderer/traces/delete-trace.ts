import type { TraceSummary } from '../../shared/trace/summary.ts';
import { queryClient } from '../data/core-source.ts';
import { deleteWithUndo, quoted } from '../state/undo.ts';
import { navigate, useView } from '../state/view.ts';

export function deleteTrace({ id, title }: TraceSummary): Promise<void> {
  const { trace, step, view } = useView.getState();
  return deleteWithUndo(
    { kind: 'trace', id },
    {
      done: `Deleted ${quoted(title)}.`,
      onDeleted() {
        if (useView.getState().trace === id) navigate({});
        // An earlier export can bring the id back, with fewer steps.
        queryClient.removeQueries({ queryKey: ['contents', id] });
      },
      onRestored: () => trace === id && navigate({ trace, step, view }),
    },
  );
}
