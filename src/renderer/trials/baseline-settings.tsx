import { AgentSelect } from '../agents/agent-select.tsx';
import { FORMAT_NAMES } from '../agents/format-choices.ts';
import { TextBlock } from '../content/text-block.tsx';
import { AgentReach } from '../edits/agent-reach.tsx';
import { Button } from '../ui/button.tsx';
import { Facts } from '../ui/facts.tsx';
import { withBaselineModel } from './draft.ts';
import type { DraftProps } from './use-draft.ts';

export function BaselineAgentSelect({ frozen, change }: DraftProps) {
  return (
    <AgentSelect
      aria-label="Agent whose model the baseline takes"
      value={null}
      onChange={(_path, { agent }) => change(withBaselineModel(frozen, agent.model))}
    />
  );
}

/** Only the model can be replaced, for when the recorded one is out of reach. */
export function BaselineSettings(props: DraftProps) {
  const { frozen, draft, change } = props;
  const { model, format, system, edits } = frozen.arm;
  return (
    <div className="trial-aspect stack">
      <p className="muted">
        The baseline is the recorded call. Every other arm starts from it, and is compared with it.
      </p>
      <AgentReach agent={{ model: draft.model ?? model }} />
      <div className="row wrapping">
        <span className="muted">Take the model of</span>
        <BaselineAgentSelect {...props} />
        <span className="spacer" />
        {draft.model && (
          <Button onClick={() => change(withBaselineModel(frozen))}>Use the recorded model</Button>
        )}
      </div>
      <Facts
        facts={[
          ['Format', FORMAT_NAMES[format]],
          ['Edited tools', Object.keys(edits).join(', ') || 'None'],
          ['System prompt', system ? <TextBlock key="system" text={system} prose /> : 'None'],
        ]}
      />
    </div>
  );
}
