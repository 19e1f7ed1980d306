import { Disc3, Pencil } from 'lucide-react';
import type { Step } from '../../shared/trace/step.ts';
import { Badge } from '../ui/display.tsx';
import { changesIn, FROM_RECORDING } from './change-words.ts';

/** `step` is as it stood at the playhead. Where there is no room for words, they are a tooltip. */
export function ChangeMarks({ step, worded }: { step: Step; worded?: boolean }) {
  const changes = [...changesIn(step).values()];
  return (
    <>
      {changes.length > 0 && (
        <Badge tone="accent" icon={Pencil} title={changes.join('\n')}>
          {worded && 'Edited'}
        </Badge>
      )}
      {step.source === 'recording' && (
        <Badge icon={Disc3} title={FROM_RECORDING}>
          {worded && 'Recorded'}
        </Badge>
      )}
    </>
  );
}
