import { AGENT_DEFAULTS, formatOf, modelLabel } from '../../shared/agent/agent.ts';
import { clip } from '../../shared/text.ts';
import type { TraceSummary } from '../../shared/trace/summary.ts';
import { serversOf } from '../../shared/tool-files/servers.ts';
import { FORMAT_NAMES } from '../agents/format-choices.ts';
import { useEventsAt } from '../content/at-playhead.ts';
import { Fold } from '../content/fold.tsx';
import { JsonTree } from '../content/json-tree.tsx';
import { TextBlock } from '../content/text-block.tsx';
import { useTraceEvents } from '../data/trace-queries.ts';
import { CopyButton } from '../ui/button.tsx';
import { Pending, Section } from '../ui/display.tsx';
import { Facts } from '../ui/facts.tsx';

const APPROVALS = {
  safe: 'Asks unless the tool is read-only',
  all: 'Never asks',
  none: 'Asks before every call',
};

function PromptFold({ title, text }: { title: string; text: string | null | undefined }) {
  if (!text) return null;
  return (
    <Fold summary={title} preview={clip(text, 120)}>
      <div className="well copyable">
        <TextBlock text={text} lines={40} />
        <CopyButton floating="corner" text={text} label={`Copy the ${title.toLowerCase()}`} />
      </div>
    </Fold>
  );
}

/** The settings of the last run that began before `beforeSeq` and the playhead. */
export function AgentSettings({
  trace,
  beforeSeq = Infinity,
}: {
  trace: TraceSummary;
  beforeSeq?: number;
}) {
  const { data, error } = useTraceEvents(trace, ['run.started']);
  const runs = useEventsAt(data);
  if (!runs) return <Pending error={error} />;
  const run = runs.findLast(({ seq }) => seq < beforeSeq);
  if (!run) return <p className="absent">No agent settings were recorded up to this point.</p>;
  const { agent, template, approve } = run;
  const keys = (map: object | undefined) => Object.keys(map ?? {}).join(', ') || null;
  return (
    <Section
      title="Agent settings"
      actions={
        <CopyButton text={JSON.stringify(agent, null, 2)} label="Copy the settings as JSON" />
      }
    >
      <Facts
        facts={[
          ['Agent', agent.name],
          ['Model', modelLabel(agent.model)],
          ['Address', agent.model.baseUrl],
          ['Format', FORMAT_NAMES[formatOf(agent)]],
          ['Servers', keys(serversOf(agent)) ?? 'None'],
          ['Edited tools', keys(agent.edits)],
          ['Approval', APPROVALS[approve]],
          ['Step limit', agent.maxSteps ?? AGENT_DEFAULTS.maxSteps],
        ]}
      />
      <div className="stack tight">
        <PromptFold title="System prompt" text={agent.system} />
        <PromptFold title="Prompt template" text={template} />
        <Fold summary="All settings">
          <div className="well">
            <JsonTree value={agent} />
          </div>
        </Fold>
      </div>
    </Section>
  );
}
