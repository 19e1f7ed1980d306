import { Play } from 'lucide-react';
import { isLive, type TraceSummary } from '../../shared/trace/summary.ts';
import { call } from '../data/client.ts';
import { useAction } from '../data/use-action.ts';
import { setPlayhead } from '../state/view.ts';
import { Button } from '../ui/button.tsx';

/** For a run of the user's that stopped short of its answer. */
export function ResumeButton({ trace }: { trace: TraceSummary }) {
  const resume = useAction(async () => {
    await call('runs.resume', { id: trace.id });
    setPlayhead(null);
  });
  if (trace.agentPath === null || isLive(trace) || trace.status === 'ok') return null;
  return (
    <Button
      variant={trace.status === 'interrupted' ? 'primary' : 'default'}
      icon={Play}
      title="Goes on from where it stopped, with the settings that it had."
      busy={resume.isPending}
      onClick={() => resume.mutate()}
    >
      Resume
    </Button>
  );
}
