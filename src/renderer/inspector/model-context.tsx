import { allOf, clip, plural } from '../../shared/text.ts';
import type { EventOf } from '../../shared/trace/event.ts';
import { textOf, type Message } from '../../shared/trace/message.ts';
import { Fold, Paged, TextButton } from '../content/fold.tsx';
import { JsonTree } from '../content/json-tree.tsx';
import { Parts } from '../content/parts.tsx';
import { CopyButton } from '../ui/button.tsx';
import { Badge, Section } from '../ui/display.tsx';
import { Panel } from './panel.tsx';

const ROLE_KINDS = { system: 'discovery', user: 'user', assistant: 'model', tool: 'tool' };
const NEWEST_SHOWN = 6;
const PREVIEW_LENGTH = 120;

type Seen = EventOf<'model.context'>;

function previewOf({ parts }: Message): string {
  const calls = parts.flatMap((part) => (part.type === 'call' ? [`${part.name}(…)`] : []));
  return [clip(textOf(parts), PREVIEW_LENGTH), ...calls].join(' ');
}

interface ContextMessageProps {
  message: Message;
  index: number;
  isNew?: boolean;
  open: boolean;
  lines: number;
}

function ContextMessage({ message, index, isNew = false, open, lines }: ContextMessageProps) {
  const summary = (
    <>
      <span className="message-number numeric">{index + 1}</span>
      <span className="message-role" data-kind={ROLE_KINDS[message.role]}>
        {message.role}
      </span>
      {isNew && <Badge tone="accent">new</Badge>}
    </>
  );
  return (
    <article aria-label={`Message ${index + 1}, ${message.role}`}>
      <Fold summary={summary} preview={previewOf(message)} defaultOpen={open}>
        <div className="well stack" data-new={isNew}>
          <Parts parts={message.parts} lines={lines} />
          {message.providerFields && (
            <Fold summary="Provider fields">
              <JsonTree value={message.providerFields} />
            </Fold>
          )}
        </div>
      </Fold>
    </article>
  );
}

export function NewInContext({
  seen: { context, seenBefore },
  onShowAll,
}: {
  seen: Seen;
  onShowAll: () => void;
}) {
  const first = Math.max(seenBefore, context.length - NEWEST_SHOWN);
  return (
    <Section
      title="New in the context"
      actions={<TextButton onClick={onShowAll}>{allOf(context.length, 'message')}</TextButton>}
    >
      <div className="stack tight">
        {first > seenBefore && (
          <p className="absent">
            The last {NEWEST_SHOWN} of {plural(context.length - seenBefore, 'new message')}
          </p>
        )}
        {first >= context.length && <p className="absent">Nothing is new since the last call.</p>}
        {context.slice(first).map((message, offset) => (
          // The model's own last reply and the system prompt are the least surprising.
          <ContextMessage
            key={first + offset}
            message={message}
            index={first + offset}
            open={message.role === 'user' || message.role === 'tool'}
            lines={4}
          />
        ))}
      </div>
    </Section>
  );
}

export function ContextTab({ seen: { context, seenBefore } }: { seen: Seen }) {
  const old = context.slice(0, seenBefore);
  const fresh = context.slice(seenBefore);
  return (
    <Panel>
      <Section
        title={`${plural(context.length, 'message')}, ${fresh.length.toLocaleString('en-US')} new`}
        actions={
          <CopyButton
            text={() => JSON.stringify(context, null, 2)}
            label="Copy the messages as JSON"
          />
        }
      >
        <div className="stack tight">
          {old.length > 0 && (
            <Fold
              summary={`${plural(old.length, 'message')} that the last call saw too`}
              defaultOpen={old.length <= NEWEST_SHOWN}
            >
              <div className="stack tight indented">
                <Paged items={old} pageSize={100}>
                  {(message, index) => (
                    <ContextMessage
                      key={index}
                      message={message}
                      index={index}
                      open={false}
                      lines={40}
                    />
                  )}
                </Paged>
              </div>
            </Fold>
          )}
          <Paged items={fresh} pageSize={30}>
            {(message, offset) => (
              <ContextMessage
                key={offset}
                message={message}
                index={old.length + offset}
                isNew
                open
                lines={40}
              />
            )}
          </Paged>
        </div>
      </Section>
    </Panel>
  );
}
