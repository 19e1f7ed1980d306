import { CornerDownRight, Wrench } from 'lucide-react';
import type { Part } from '../../shared/trace/message.ts';
import { CopyButton } from '../ui/button.tsx';
import { Badge } from '../ui/display.tsx';
import { Paged } from './fold.tsx';
import { Image } from './image.tsx';
import { JsonText } from './json-text.tsx';
import { Reasoning } from './model-reply.tsx';
import { TextBlock } from './text-block.tsx';
import './parts.css';

interface PartOptions {
  lines?: number;
  prose?: boolean;
}

function CallId({ id }: { id: string }) {
  return (
    <span className="copyable row">
      <span className="truncate">{id}</span>
      {id && <CopyButton floating="corner" text={id} label="Copy this id" />}
    </span>
  );
}

function PartView({ part, ...options }: PartOptions & { part: Part }) {
  switch (part.type) {
    case 'text':
      return <TextBlock text={part.text} {...options} />;
    case 'image':
      return <Image part={part} />;
    case 'reasoning':
      return <Reasoning text={part.text} />;
    case 'call':
      return (
        <div>
          <p className="part-head">
            <Wrench aria-label="Call" />
            <b>{part.name}</b>
            <CallId id={part.callId} />
          </p>
          <JsonText text={part.argumentsText} lines={options.lines} />
        </div>
      );
    case 'result':
      return (
        <div>
          <p className="part-head">
            <CornerDownRight aria-label="Result of" />
            {part.callId ? <CallId id={part.callId} /> : 'a call with no id'}
            {part.isError && <Badge tone="failure">error</Badge>}
          </p>
          <Parts parts={part.content} {...options} />
        </div>
      );
  }
}

/** A message's parts, verbatim. */
export function Parts({ parts, ...options }: PartOptions & { parts: readonly Part[] }) {
  if (parts.length === 0) return <p className="absent">No content</p>;
  return (
    <div className="stack">
      <Paged items={parts} pageSize={12}>
        {(part, index) => <PartView key={index} part={part} {...options} />}
      </Paged>
    </div>
  );
}
