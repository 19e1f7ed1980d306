import { Route } from 'lucide-react';
import { formatCount, formatDuration, plural } from '../../shared/text.ts';
import { RunFindings } from '../findings/finding-cards.tsx';
import { FindingList, useStepFindings } from '../findings/findings-pane.tsx';
import type { PaneProps } from '../state/pane.ts';
import { useView } from '../state/view.ts';
import { Section } from '../ui/display.tsx';
import { Facts, Measures } from '../ui/facts.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { AgentSettings } from './agent-settings.tsx';
import { InspectorHeader, Panel, StatusLabel } from './panel.tsx';
import { useRemembered } from './preferences.ts';
import { LooseTraffic } from './traffic.tsx';

function TraceFindings({ steps }: Pick<PaneProps, 'steps'>) {
  const findings = useStepFindings(steps);
  if (findings.length === 0) return null;
  return (
    <Section title="Findings">
      <FindingList findings={findings} steps={steps} />
    </Section>
  );
}

export function TraceOverview({ trace, steps }: PaneProps) {
  const { tokens, startedAt, endedAt } = trace;
  const rewound = useView(
    ({ playhead }) => playhead !== null && endedAt !== null && playhead < endedAt,
  );
  const tabs = useRemembered('trace', [
    { value: 'overview', label: 'Overview' },
    { value: 'traffic', label: 'Other traffic' },
  ]);
  const icon = (
    <span className="kind-icon" data-tone="neutral">
      <Route aria-hidden />
    </span>
  );
  return (
    <>
      <InspectorHeader icon={icon} title="Whole trace">
        <span>{plural(trace.steps, 'step')}</span>
        <StatusLabel status={trace.status} />
        {startedAt !== null && (
          <span className="faint">
            {new Date(startedAt).toLocaleString(undefined, {
              dateStyle: 'medium',
              timeStyle: 'short',
            })}
          </span>
        )}
      </InspectorHeader>
      <Tabs label="Trace" {...tabs}>
        {tabs.value === 'traffic' ? (
          <LooseTraffic trace={trace} />
        ) : (
          <Panel>
            {!rewound && <RunFindings trace={trace} steps={steps} />}
            <Measures
              measures={[
                ['Duration', startedAt === null ? null : formatDuration(trace.durationMs)],
                ['Model calls', formatCount(trace.modelCalls)],
                ['Tool calls', formatCount(trace.toolCalls)],
                [
                  'Tokens',
                  tokens === null
                    ? null
                    : `${trace.tokensEstimated ? '≈' : ''}${formatCount(tokens)}`,
                ],
              ]}
            />
            {rewound && (
              <p className="absent">
                These totals are for the whole trace. Below is the state at the playhead.
              </p>
            )}
            <TraceFindings steps={steps} />
            <Facts
              facts={[
                ['Trace id', <code key="id">{trace.id}</code>],
                ['Source', trace.capture?.origin],
                ['Agent', trace.capture && trace.agentName],
                ['Model', trace.capture && trace.model],
              ]}
            />
            <AgentSettings trace={trace} />
          </Panel>
        )}
      </Tabs>
    </>
  );
}
