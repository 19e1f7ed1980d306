import { useMutation } from '@tanstack/react-query';
import { useId, type ReactNode, type SubmitEvent } from 'react';
import { Button } from './button.tsx';
import { Dialog } from './dialog.tsx';
import { FieldError } from './fields.tsx';

interface FormDialogProps {
  title: string;
  description: string;
  /** The label of the button that submits. */
  verb: string;
  disabled?: boolean;
  /** The dialog closes when this resolves. If it rejects, the cause is shown and the typing stays. */
  onSubmit: () => Promise<unknown>;
  onClose: () => void;
  children: ReactNode;
}

export function FormDialog({ verb, disabled, onSubmit, children, ...dialog }: FormDialogProps) {
  const formId = useId();
  const { mutate, error, isPending } = useMutation({
    mutationFn: onSubmit,
    onSuccess: dialog.onClose,
  });
  const isReady = !disabled && !isPending;
  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (isReady) mutate();
  }
  const footer = (
    <>
      <Button onClick={dialog.onClose}>Cancel</Button>
      <Button type="submit" form={formId} variant="primary" disabled={disabled} busy={isPending}>
        {verb}
      </Button>
    </>
  );
  return (
    <Dialog {...dialog} footer={footer}>
      <form id={formId} className="dialog-form stack" onSubmit={submit}>
        {children}
        {error && <FieldError>{error.message}</FieldError>}
      </form>
    </Dialog>
  );
}
