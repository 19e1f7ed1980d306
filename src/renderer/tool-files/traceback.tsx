import { Fold } from '../content/fold.tsx';
import { TextBlock } from '../content/text-block.tsx';
import { CopyButton } from '../ui/button.tsx';

const TRACEBACK_LINES = 30;

export function Traceback({ text }: { text: string | undefined }) {
  if (!text) return null;
  return (
    <Fold summary="Traceback, which the model is not sent" defaultOpen>
      <div className="well copyable">
        <TextBlock text={text} lines={TRACEBACK_LINES} />
        <CopyButton floating="corner" text={text} label="Copy the traceback" />
      </div>
    </Fold>
  );
}
