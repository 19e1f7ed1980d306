import { LoaderCircle, WandSparkles } from 'lucide-react';
import { useState } from 'react';
import { Button } from '../ui/button.tsx';
import { SuggestDialog } from './suggest-dialog.tsx';
import { useSuggestion } from './use-suggestion.ts';

interface SuggestButtonProps {
  suitePath: string;
  /** The key of the tool to start with. The user can choose another. */
  tool?: string;
}

/** Opens the suite's search if it has one, and else the form that starts one. */
export function SuggestButton({ suitePath, tool }: SuggestButtonProps) {
  const [isOpen, setOpen] = useState(false);
  const latest = useSuggestion(suitePath).data;
  const isRunning = latest?.status === 'running';
  const idleLabel = latest?.best ? 'Review the suggestion' : 'Suggest a description';
  return (
    <>
      <Button icon={isRunning ? undefined : WandSparkles} onClick={() => setOpen(true)}>
        {isRunning && <LoaderCircle className="spinning" aria-hidden />}
        {isRunning ? 'Suggesting…' : idleLabel}
      </Button>
      {isOpen && <SuggestDialog suitePath={suitePath} tool={tool} onClose={() => setOpen(false)} />}
    </>
  );
}
