import { useAction } from '../data/use-action.ts';
import { Button } from './button.tsx';
import { Dialog } from './dialog.tsx';

interface ConfirmDialogProps {
  title: string;
  description: string;
  /** The label of the button that does it. */
  verb: string;
  onConfirm: () => Promise<unknown>;
  onClose: () => void;
}

export function ConfirmDialog({ verb, onConfirm, ...dialog }: ConfirmDialogProps) {
  const confirm = useAction(() => onConfirm().then(dialog.onClose));
  return (
    <Dialog
      {...dialog}
      footer={
        <>
          <Button onClick={dialog.onClose}>Cancel</Button>
          <Button variant="danger" disabled={confirm.isPending} onClick={() => confirm.mutate()}>
            {verb}
          </Button>
        </>
      }
    />
  );
}
