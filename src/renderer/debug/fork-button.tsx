import { GitFork } from 'lucide-react';
import { useState } from 'react';
import { Button } from '../ui/button.tsx';
import { ForkDialog } from './fork-dialog.tsx';

interface ForkButtonProps {
  traceId: string;
  /** The id of any step. An approval or a pause stands for the call that it held up. */
  step: string;
}

export function ForkButton({ traceId, step }: ForkButtonProps) {
  // The dialog keeps the step that it opened on, while a live run moves the selection.
  const [forkAt, setForkAt] = useState<string>();
  return (
    <>
      <Button
        icon={GitFork}
        title="Changes something and goes on from this step, in a new trace."
        onClick={() => setForkAt(step)}
      >
        Fork here
      </Button>
      {forkAt !== undefined && (
        <ForkDialog traceId={traceId} stepId={forkAt} onClose={() => setForkAt(undefined)} />
      )}
    </>
  );
}
