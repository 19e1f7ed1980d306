import { ArrowUp } from 'lucide-react';
import { useState, type SubmitEvent } from 'react';
import { isLive, type TraceSummary } from '../../shared/trace/summary.ts';
import { call } from '../data/client.ts';
import { useAction } from '../data/use-action.ts';
import { IconButton } from '../ui/button.tsx';
import { submitOnEnter, TextArea } from '../ui/fields.tsx';
import './follow-up.css';

const MAX_ROWS = 5;

interface FollowUpProps {
  trace: TraceSummary;
  /** Hides the form and keeps what was typed. */
  hidden: boolean;
  onSend: () => void;
}

export function FollowUp({ trace, hidden, onSend }: FollowUpProps) {
  const [prompt, setPrompt] = useState('');
  const send = useAction(async () => {
    onSend();
    await call('runs.followUp', { id: trace.id, prompt });
    setPrompt('');
  });
  const ready = prompt.trim() !== '' && !send.isPending;
  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (ready) send.mutate();
  }
  if (hidden || isLive(trace)) return null;
  return (
    <form className="follow-up" onSubmit={submit}>
      <TextArea
        aria-label="Follow-up message"
        placeholder="Send a follow-up message"
        rows={Math.min(MAX_ROWS, prompt.split('\n').length)}
        value={prompt}
        onChange={setPrompt}
        onKeyDown={submitOnEnter}
      />
      <IconButton
        type="submit"
        variant={ready ? 'primary' : 'quiet'}
        icon={ArrowUp}
        label="Send"
        shortcut="Enter"
        disabled={!ready}
      />
    </form>
  );
}
