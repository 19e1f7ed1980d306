import { useMemo } from 'react';
import { clip } from '../../shared/text.ts';
import type { Message } from '../../shared/trace/message.ts';
import { isOpen, type Step } from '../../shared/trace/step.ts';
import { Callout } from '../ui/display.tsx';
import { useStepEventsAt } from './at-playhead.ts';
import { Fold } from './fold.tsx';
import { Markdown } from './markdown.tsx';
import { streamedReply } from './streamed-reply.ts';
import { TextBlock } from './text-block.tsx';

const STREAMED_LINES = 200;
const SHORT_REASONING_LENGTH = 200;

export function reasoningOf({ parts }: Message): string {
  return parts.flatMap((part) => (part.type === 'reasoning' ? [part.text] : [])).join('\n');
}

interface ReasoningProps {
  text: string;
  streaming?: boolean;
  openIfShort?: boolean;
}

export function Reasoning({ text, streaming = false, openIfShort = false }: ReasoningProps) {
  if (text.trim() === '') return null;
  // One line that follows the stream, so that nothing below it moves when the answer begins.
  const preview = streaming ? `…${clip(text.slice(-80), 80)}` : clip(text, 200);
  return (
    <Fold
      summary="Reasoning"
      preview={preview}
      defaultOpen={openIfShort && text.length <= SHORT_REASONING_LENGTH}
    >
      <div className="aside">
        <TextBlock text={text} lines={STREAMED_LINES} prose />
      </div>
    </Fold>
  );
}

interface StreamingReplyProps {
  traceId: string;
  step: Step;
  /** For the text formats, whose reply is not yet parsed. */
  verbatim: boolean;
}

/** The reply of a model call that has not ended, or never did. */
export function StreamingReply({ traceId, step, verbatim }: StreamingReplyProps) {
  const { data, error } = useStepEventsAt(traceId, step, ['model.delta', 'step.retried']);
  const { text, reasoning, call } = useMemo(() => streamedReply(data ?? []), [data]);
  if (error) return <Callout tone="failure">{error.message}</Callout>;
  const open = isOpen(step);
  const empty = !text && !reasoning && !call;
  return (
    <div className="stack" data-streaming={open}>
      <Reasoning text={reasoning} streaming={open && !text && !call} />
      {text &&
        (verbatim ? <TextBlock text={text} lines={STREAMED_LINES} /> : <Markdown text={text} />)}
      {call && <TextBlock text={call} />}
      {empty && data && (
        <p className="absent">{open ? 'Waiting for the first token…' : 'No reply arrived.'}</p>
      )}
    </div>
  );
}
