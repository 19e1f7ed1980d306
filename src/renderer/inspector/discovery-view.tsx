import { eventsOfType, type EventOf } from '../../shared/trace/event.ts';
import { isOpen } from '../../shared/trace/step.ts';
import { useStepEventsAt } from '../content/at-playhead.ts';
import { Fold, Paged } from '../content/fold.tsx';
import { parameterNames } from '../content/schema-node.ts';
import { SchemaTree } from '../content/schema-tree.tsx';
import { ToolBadges } from '../content/tool-badges.tsx';
import { StepFindings } from '../findings/finding-cards.tsx';
import { Badge, Pending } from '../ui/display.tsx';
import { Facts } from '../ui/facts.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { Description } from './offered-tool.tsx';
import { Panel } from './panel.tsx';
import { useRemembered } from './preferences.ts';
import type { StepViewProps } from './step-view.ts';
import { StepTraffic } from './traffic.tsx';
import './tool-list.css';

const REASONS = {
  connect: 'First connection',
  'list-changed': 'The server said that its tools changed',
  reconnect: 'The connection was lost',
};

function names(list: readonly string[] | undefined) {
  return list?.length ? <code>{list.join(', ')}</code> : null;
}

function ListedTools({ ended: { tools, changes } }: { ended: EventOf<'discovery.ended'> }) {
  return (
    <div className="tool-list">
      <Paged items={tools}>
        {(tool, index) => (
          <article key={index} className="stack" aria-label={tool.name}>
            <header className="badge-row">
              <h3>{tool.name}</h3>
              {changes?.added.includes(tool.name) && <Badge tone="accent">added</Badge>}
              {changes?.changed.includes(tool.name) && <Badge tone="accent">changed</Badge>}
              <span className="spacer" />
              <ToolBadges definition={tool} />
            </header>
            <Description text={tool.description} />
            <Fold summary="Schema" preview={parameterNames(tool.inputSchema)}>
              <div className="well">
                <SchemaTree schema={tool.inputSchema} />
              </div>
            </Fold>
          </article>
        )}
      </Paged>
    </div>
  );
}

export function DiscoveryView({ trace, steps, step, onEditTool }: StepViewProps) {
  const { data, error } = useStepEventsAt(trace.id, step, ['discovery.started', 'discovery.ended']);
  const [started] = eventsOfType(data ?? [], 'discovery.started');
  const [ended] = eventsOfType(data ?? [], 'discovery.ended');
  const tabs = useRemembered('discovery', [
    { value: 'tools', label: 'Tools', count: ended?.tools.length },
    { value: 'raw', label: 'Raw' },
  ]);
  const { serverInfo, changes } = ended ?? {};
  const unchanged = changes && Object.values(changes).flat().length === 0;
  return (
    <Tabs label="Tool discovery" {...tabs}>
      {tabs.value === 'raw' && <StepTraffic traceId={trace.id} step={step} />}
      {tabs.value === 'tools' && !started && <Pending error={error} />}
      {tabs.value === 'tools' && started && (
        <>
          <Panel>
            <StepFindings {...{ trace, steps, step, onEditTool }} />
            <Facts
              facts={[
                ['Why', REASONS[started.reason]],
                ['Server', serverInfo?.name ?? started.server],
                ['Version', serverInfo?.version],
                ['Protocol', serverInfo?.protocolVersion],
                ['Added', names(changes?.added)],
                ['Removed', names(changes?.removed)],
                ['Changed', names(changes?.changed)],
                ['Changes', unchanged ? 'None' : null],
              ]}
            />
            {isOpen(step) && <p className="absent">Waiting for the list of tools…</p>}
          </Panel>
          {ended && <ListedTools ended={ended} />}
        </>
      )}
    </Tabs>
  );
}
