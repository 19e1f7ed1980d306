import { create } from 'zustand';
import { UNDO_WINDOW_MS, type Deletable } from '../../shared/api/undo-calls.ts';
import { clip } from '../../shared/text.ts';
import { shortcutOf } from '../commands/chords.ts';
import { call } from '../data/client.ts';
import { queryClient } from '../data/core-source.ts';
import { offerAction, showError } from '../ui/toast.tsx';

/** Ends well before the core's own time does, so that an Undo on screen always works. */
const OFFERED_MS = UNDO_WINDOW_MS - 5000;
const NAME_LENGTH = 60;

/** The deletes that can still be undone, oldest first. */
export const useUndos = create<{ undos: readonly (() => void)[] }>(() => ({ undos: [] }));

export const quoted = (name: string): string => `“${clip(name, NAME_LENGTH)}”`;

interface Wording {
  /** Says what has happened, as a sentence. */
  done: string;
  /** Leaves the page that shows it. */
  onDeleted?: () => void;
  onRestored?: () => void;
}

/** A push tells only of traces. */
async function refreshLists({ kind }: Deletable): Promise<void> {
  if (kind === 'trace') return;
  await queryClient.invalidateQueries({
    queryKey: [kind === 'experiment' ? 'experiments' : 'agents'],
  });
}

/** Asks nothing first, and offers an undo after. A refusal is shown as a notice. */
export async function deleteWithUndo(target: Deletable, wording: Wording): Promise<void> {
  const ticket = await call('undo.delete', target).catch(showError);
  if (!ticket) return refreshLists(target);

  function withdraw(): void {
    dismiss();
    useUndos.setState(({ undos }) => ({ undos: undos.filter((each) => each !== undo) }));
  }
  const undo = (): void => {
    withdraw();
    call('undo.restore', ticket)
      .then(() => refreshLists(target))
      .then(wording.onRestored, showError);
  };
  const dismiss = offerAction(wording.done, {
    label: 'Undo',
    key: shortcutOf('app.undo'),
    run: undo,
  });
  useUndos.setState(({ undos }) => ({ undos: [...undos, undo] }));
  setTimeout(withdraw, OFFERED_MS);

  wording.onDeleted?.();
  // The page that showed it must be gone first, or it would ask for it again.
  await new Promise(requestAnimationFrame);
  if (target.kind === 'experiment')
    queryClient.removeQueries({ queryKey: ['experiment', target.id] });
  await refreshLists(target);
}
