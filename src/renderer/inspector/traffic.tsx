import { ArrowDownLeft, ArrowUpRight, Cable } from 'lucide-react';
import { memo, useMemo } from 'react';
import { eventsOfType, type EventOf, type Recorded } from '../../shared/trace/event.ts';
import type { Step } from '../../shared/trace/step.ts';
import type { TraceSummary } from '../../shared/trace/summary.ts';
import { useEventsAt, useStepEventsAt } from '../content/at-playhead.ts';
import { Fold, Paged } from '../content/fold.tsx';
import { formatJson } from '../content/format-json.ts';
import { JsonText } from '../content/json-text.tsx';
import { TextBlock } from '../content/text-block.tsx';
import { useTraceEvents } from '../data/trace-queries.ts';
import { CopyButton } from '../ui/button.tsx';
import { EmptyState, Pending, Section } from '../ui/display.tsx';
import { Segmented } from '../ui/tabs.tsx';
import { frameLabel } from './frame-label.ts';
import { offsetLabel, Panel } from './panel.tsx';
import { useRemembered } from './preferences.ts';
import './traffic.css';

const TYPES = ['mcp.frame', 'server.log'] as const;
const FEW_FRAMES = 3;

export function useBodyView() {
  return useRemembered('body', [
    { value: 'formatted', label: 'Formatted' },
    { value: 'exact', label: 'Exact' },
  ]);
}

export function FrameBody({ body }: { body: string }) {
  const { value } = useBodyView();
  const text = useMemo(() => (value === 'exact' ? body : formatJson(body)), [body, value]);
  return (
    <div className="well copyable">
      <JsonText text={text} />
      <CopyButton floating="corner" text={text} label="Copy the frame" />
    </div>
  );
}

interface FrameProps {
  frame: EventOf<'mcp.frame'>;
  origin: number | null;
  open: boolean;
}

const Frame = memo(function Frame({ frame, origin, open }: FrameProps) {
  const { name, id } = useMemo(() => frameLabel(frame.body), [frame.body]);
  const sent = frame.direction === 'sent';
  const summary = (
    <>
      {sent ? (
        <ArrowUpRight className="frame-sent" aria-label="Sent" />
      ) : (
        <ArrowDownLeft className="frame-received" aria-label="Received" />
      )}
      <code className="frame-name truncate">{name}</code>
      <span className="fold-preview truncate">
        {id !== null && `#${id} · `}
        {sent ? 'to' : 'from'} {frame.server}
      </span>
      <span className="step-duration numeric">{offsetLabel(frame.at, origin)}</span>
    </>
  );
  return (
    <Fold summary={summary} defaultOpen={open}>
      <FrameBody body={frame.body} />
    </Fold>
  );
});

interface TrafficProps {
  events: readonly Recorded<EventOf<(typeof TYPES)[number]>>[];
  origin: number | null;
  whenEmpty: string;
}

function Traffic({ events, origin, whenEmpty }: TrafficProps) {
  const view = useBodyView();
  if (events.length === 0) {
    return (
      <EmptyState icon={Cable} title="No MCP traffic">
        {whenEmpty}
      </EmptyState>
    );
  }
  const frames = eventsOfType(events, 'mcp.frame');
  const logs = new Map<string, string>();
  for (const { server, stream, text } of eventsOfType(events, 'server.log')) {
    const title = `Log of ${server} (${stream})`;
    logs.set(title, (logs.get(title) ?? '') + (text.endsWith('\n') ? text : `${text}\n`));
  }
  return (
    <Panel>
      {frames.length > 0 && (
        <Section title="MCP frames" actions={<Segmented label="Frame view" {...view} />}>
          <div className="stack tight">
            <Paged items={frames}>
              {(frame) => (
                <Frame
                  key={frame.seq}
                  frame={frame}
                  origin={origin}
                  open={frames.length <= FEW_FRAMES}
                />
              )}
            </Paged>
          </div>
        </Section>
      )}
      {[...logs].map(([title, text]) => (
        <Section
          key={title}
          title={title}
          actions={<CopyButton text={text} label="Copy the log" />}
        >
          <div className="well">
            <TextBlock text={text} lines={30} />
          </div>
        </Section>
      ))}
    </Panel>
  );
}

export function StepTraffic({ traceId, step }: { traceId: string; step: Step }) {
  const { data, error } = useStepEventsAt(traceId, step, TYPES);
  if (!data) return <Pending error={error} />;
  return (
    <Traffic
      events={data}
      origin={step.startedAt}
      whenEmpty="No frame was recorded for this step. A call that is refused or denied never reaches its server."
    />
  );
}

export function LooseTraffic({ trace }: { trace: TraceSummary }) {
  const { data, error } = useTraceEvents(trace, TYPES);
  const loose = useEventsAt(useMemo(() => data?.filter(({ step }) => step === null), [data]));
  if (!loose) return <Pending error={error} />;
  return (
    <Traffic
      events={loose}
      origin={trace.startedAt}
      whenEmpty="Frames and logs that belong to no step show here. The rest are on each step's Raw tab."
    />
  );
}
