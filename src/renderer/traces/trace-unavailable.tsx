import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';

interface TraceUnavailableProps {
  title: string;
  /** Null when there is no such trace. */
  trace: null | undefined;
  error: Error | null;
  onClose: () => void;
}

/** Stands in for a dialog whose trace cannot be had. It shows nothing while the trace loads. */
export function TraceUnavailable({ title, trace, error, onClose }: TraceUnavailableProps) {
  const reason = trace === null ? 'The trace was deleted.' : error?.message;
  if (reason === undefined) return null;
  const close = <Button onClick={onClose}>Close</Button>;
  return <Dialog title={title} description={reason} footer={close} onClose={onClose} />;
}
