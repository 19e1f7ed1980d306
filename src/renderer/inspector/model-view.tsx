import { FileQuestionMark } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { eventsOfType, type EventOf } from '../../shared/trace/event.ts';
import { isOpen, type Step } from '../../shared/trace/step.ts';
import { useStepEvents } from '../data/trace-queries.ts';
import { useChangedEventsAt } from '../debug/use-changed-events.ts';
import { StepFindings } from '../findings/finding-cards.tsx';
import { EmptyState, Pending } from '../ui/display.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { ContextTab, NewInContext } from './model-context.tsx';
import { ModelDecision } from './model-decision.tsx';
import { RawExchange } from './model-raw.tsx';
import { NotChosen, ToolsTab } from './model-tools.tsx';
import { Panel } from './panel.tsx';
import { useRemembered } from './preferences.ts';
import type { StepViewProps } from './step-view.ts';
import './model-view.css';

type Seen = EventOf<'model.context'>;

interface WithSeenProps {
  traceId: string;
  step: Step;
  onLoad: (seen: Seen) => void;
  children: (seen: Seen) => ReactNode;
}

/** Loads the context, which is large, only under the tabs that show it. */
function WithSeen({ traceId, step, onLoad, children }: WithSeenProps) {
  // Not narrowed to the playhead: the context was settled before the call began.
  const { data, error } = useStepEvents(traceId, step, ['model.context']);
  const seen = data?.[0];
  useEffect(() => seen && onLoad(seen), [seen, onLoad]);
  if (seen) return children(seen);
  if (!data || isOpen(step)) return <Pending error={error} />;
  return <EmptyState icon={FileQuestionMark} title="What the model saw was not recorded" />;
}

export function ModelView(props: StepViewProps) {
  const { trace, step, onEditTool } = props;
  const { data, error } = useChangedEventsAt(trace.id, step, [
    'model.started',
    'model.ended',
    'step.retried',
  ]);
  const [counted, setCounted] = useState<Seen>();
  const tabs = useRemembered('model', [
    { value: 'decision', label: 'Decision' },
    { value: 'context', label: 'Context', count: counted?.context.length },
    { value: 'tools', label: 'Tools', count: counted?.tools.length },
    { value: 'raw', label: 'Raw' },
  ]);
  const decision = eventsOfType(data ?? [], 'model.ended')[0]?.decision;
  const chosen = new Set(decision?.kind === 'calls' ? decision.calls.map(({ name }) => name) : []);
  const showTools = () => tabs.onChange('tools');
  const withSeen = (render: WithSeenProps['children']) => (
    <WithSeen traceId={trace.id} step={step} onLoad={setCounted}>
      {render}
    </WithSeen>
  );
  return (
    <Tabs label="Model call" {...tabs}>
      {tabs.value === 'decision' && !data && <Pending error={error} />}
      {tabs.value === 'decision' && data && (
        <Panel>
          <StepFindings {...props} />
          <ModelDecision {...props} events={data} onShowTools={showTools} />
          {withSeen((seen) => (
            <>
              <NewInContext seen={seen} onShowAll={() => tabs.onChange('context')} />
              {decision && (
                <NotChosen
                  tools={seen.tools}
                  chosen={chosen}
                  onEditTool={onEditTool}
                  onShowAll={showTools}
                />
              )}
            </>
          ))}
        </Panel>
      )}
      {tabs.value === 'context' && withSeen((seen) => <ContextTab seen={seen} />)}
      {tabs.value === 'tools' &&
        withSeen(({ tools }) => <ToolsTab tools={tools} chosen={chosen} onEditTool={onEditTool} />)}
      {tabs.value === 'raw' && <RawExchange traceId={trace.id} step={step} />}
    </Tabs>
  );
}
