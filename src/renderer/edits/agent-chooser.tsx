import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { Agent } from '../../shared/agent/agent.ts';
import { adoptAgent, reachOf } from '../../shared/agent/recorded-agent.ts';
import type { AgentEntry } from '../../shared/api/contract.ts';
import type { TraceSummary } from '../../shared/trace/summary.ts';
import { changeAgents, isUsable, useAgents, type UsableAgent } from '../agents/agent-queries.ts';
import { AgentSelect } from '../agents/agent-select.tsx';
import { call } from '../data/client.ts';
import { useTraceEvents } from '../data/trace-queries.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Callout, Pending } from '../ui/display.tsx';
import { Checkbox, RadioCards } from '../ui/fields.tsx';
import { AgentReach } from './agent-reach.tsx';

const SOURCES = [
  { value: 'mine', label: 'One of my agents', hint: 'Uses its model and servers.' },
  { value: 'recorded', label: "The trace's settings", hint: 'Saves them as a new agent.' },
] as const;

interface AgentChooserProps {
  trace: TraceSummary;
  /** The label of the button that goes ahead. */
  verb: string;
  /** What going ahead would overwrite in this agent, if anything. */
  warningFor?: (agent: Agent) => string | null;
  onChoose: (agent: UsableAgent) => Promise<void>;
  onClose: () => void;
}

function whyAsked(
  { agentPath, source, capture }: TraceSummary,
  agents: readonly AgentEntry[] = [],
): string {
  if (agentPath === null && capture) {
    return 'Another program ran this trace. One of your agents lends it a model and tools.';
  }
  if (agentPath === null) {
    const what = source === 'sample' ? 'is a sample' : 'was imported';
    return `This trace ${what}, so nothing in it is contacted or started unless you accept it.`;
  }
  const problem = agents.find(({ path }) => path === agentPath)?.problem;
  return problem ?? `The agent that ran this trace is no longer among yours: ${agentPath}`;
}

const reachKey = (agent: Agent) => JSON.stringify(reachOf(agent));

/** For a trace with no agent of the user's: they pick one, or accept the recorded settings. */
export function AgentChooser({ trace, verb, warningFor, onChoose, onClose }: AgentChooserProps) {
  const agents = useAgents();
  const runs = useTraceEvents(trace, ['run.started']);
  const [chosenSource, setSource] = useState<'mine' | 'recorded'>('mine');
  const [chosenPath, setPath] = useState<string>();
  const [accepted, setAccepted] = useState(false);

  const mine = agents.data?.filter(isUsable) ?? [];
  const recorded = runs.data?.[0] && adoptAgent(runs.data[0].agent);
  const own =
    mine.find(({ path }) => path === chosenPath) ??
    mine.find(({ agent }) => recorded && reachKey(agent) === reachKey(recorded.agent)) ??
    mine[0];
  const adopted = chosenSource === 'recorded' || !own ? recorded : undefined;
  const warning = own && warningFor?.(own.agent);
  const isLoaded = agents.data && runs.data;

  const proceed = useMutation({
    async mutationFn() {
      const entry = adopted
        ? await changeAgents(call('agents.save', { agent: adopted.agent }))
        : own;
      if (!entry || !isUsable(entry)) throw new Error(entry?.problem ?? 'Choose an agent first.');
      // Should the rest fail, another try finds the new agent and does not save a second.
      setSource('mine');
      setPath(entry.path);
      await onChoose(entry);
    },
  });

  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button
        variant="primary"
        disabled={!isLoaded || (adopted ? !accepted : !own)}
        busy={proceed.isPending}
        onClick={() => proceed.mutate()}
      >
        {verb}
      </Button>
    </>
  );
  return (
    <Dialog
      title="Choose an agent"
      description={whyAsked(trace, agents.data)}
      footer={footer}
      onClose={onClose}
    >
      {!isLoaded && <Pending error={agents.error ?? runs.error} />}
      {isLoaded && !own && !recorded && (
        <Callout>The trace recorded no settings. Set up an agent on the Agents page first.</Callout>
      )}
      {isLoaded && own && recorded && (
        <RadioCards label="Agent" choices={SOURCES} value={chosenSource} onChange={setSource} />
      )}
      {isLoaded && own && !adopted && (
        <>
          <AgentSelect aria-label="My agent" value={own.path} onChange={setPath} />
          <AgentReach agent={own.agent} />
          {warning && !proceed.isPending && <Callout tone="warning">{warning}</Callout>}
        </>
      )}
      {isLoaded && adopted && (
        <>
          <AgentReach agent={adopted.agent} />
          <p className="field-hint">
            A command runs with your permissions. Any <code>{'${NAME}'}</code> is filled in from
            your environment, and a relative path starts in Loopscope's agents folder.
          </p>
          {adopted.missing.length > 0 && (
            <Callout tone="warning">
              Traces hold no secrets, so these are missing: {adopted.missing.join(', ')}. Add them
              to the new agent on the Agents page if it needs them.
            </Callout>
          )}
          <Checkbox
            label="I trust these addresses and commands"
            checked={accepted}
            onChange={setAccepted}
          />
        </>
      )}
      {proceed.error && <Callout tone="failure">{proceed.error.message}</Callout>}
    </Dialog>
  );
}
