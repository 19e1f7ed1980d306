import { Route } from 'lucide-react';
import { clip, formatCount, formatDuration, plural } from '../../shared/text.ts';
import { useStepsAt } from '../content/at-playhead.ts';
import { Paged } from '../content/fold.tsx';
import { TextBlock } from '../content/text-block.tsx';
import type { PaneProps } from '../state/pane.ts';
import { selectStep, useView } from '../state/view.ts';
import { Callout, Section, SEVERITY_TONES } from '../ui/display.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { AgentSettings } from './agent-settings.tsx';
import { InspectorHeader, kindLabel, Measures, Panel, StatusLabel } from './panel.tsx';
import { useRemembered } from './preferences.ts';
import { LooseTraffic } from './traffic.tsx';

function TraceFindings({ steps }: Pick<PaneProps, 'steps'>) {
  const findings = useStepsAt(steps).flatMap((step) =>
    step.findings.map((finding) => ({ step, finding })),
  );
  return (
    <Section title="Findings">
      {findings.length === 0 && (
        <p className="absent">None. Failed calls, repaired replies and retries show here.</p>
      )}
      <Paged items={findings} pageSize={20}>
        {({ step, finding }, index) => (
          <button
            key={index}
            type="button"
            className="finding-link"
            onClick={() => selectStep(step.id)}
          >
            <Callout tone={SEVERITY_TONES[finding.severity]}>
              <b>{step.kind === 'model' ? kindLabel(step, steps) : step.label}</b>
              {clip(finding.message, 200)}
            </Callout>
          </button>
        )}
      </Paged>
    </Section>
  );
}

export function TraceOverview({ trace, steps }: PaneProps) {
  const { problem, tokens, startedAt, endedAt } = trace;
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
            {problem && !rewound && (
              <Callout tone={SEVERITY_TONES[problem.severity]}>
                <TextBlock text={problem.message} lines={8} prose />
              </Callout>
            )}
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
            <AgentSettings trace={trace} />
          </Panel>
        )}
      </Tabs>
    </>
  );
}
