import { Terminal } from 'lucide-react';
import { REBUILT_NOTE } from '../../shared/export/curl-notes.ts';
import { ordinalOf } from '../../shared/trace/step-index.ts';
import type { Step } from '../../shared/trace/step.ts';
import { call } from '../data/client.ts';
import { useAction } from '../data/use-action.ts';
import type { PaneProps } from '../state/pane.ts';
import { IconButton } from '../ui/button.tsx';
import { showDone } from '../ui/toast.tsx';

export function CopyCurlButton({ trace, steps, step }: PaneProps & { step: Step }) {
  const copy = useAction(async () => {
    const { text } = await call('traces.export', {
      id: trace.id,
      as: 'curl',
      call: ordinalOf(steps, step.id),
    });
    await navigator.clipboard.writeText(text);
    showDone(
      text.startsWith(REBUILT_NOTE)
        ? 'Copied. No raw request was recorded, so it is rebuilt from the context.'
        : 'Copied the request as curl.',
    );
  });
  if (step.kind !== 'model') return null;
  return <IconButton icon={Terminal} label="Copy as curl" onClick={() => copy.mutate()} />;
}
