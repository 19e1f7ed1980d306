import { useMemo, type ReactNode } from 'react';
import type { OpenSuite } from '../../shared/api/suite-calls.ts';
import { readySuite, type ReadySuite } from '../../shared/suite/suite-plan.ts';
import { needsAgentTools } from '../../shared/suite/suite.ts';
import type { ServerTool } from '../../shared/trace/tool.ts';
import { changeAgents, useAgents } from '../agents/agent-queries.ts';
import { call } from '../data/client.ts';
import { useAction } from '../data/use-action.ts';
import { AgentReach } from '../edits/agent-reach.tsx';
import { Button } from '../ui/button.tsx';
import { Callout } from '../ui/display.tsx';
import { useAgentTools } from './suite-queries.ts';

/** A suite's file may come from anyone, so its agent is used only once the user has seen it. */
function UnknownAgent({ open: { agent, agentPath } }: { open: OpenSuite }) {
  const add = useAction(() => changeAgents(call('agents.add', { path: agentPath })));

  return (
    <Callout tone="warning">
      <p>
        This suite tests <code>{agentPath}</code>, which is not among your agents.
        {agent && ' Adding it lets Loopscope use, contact or start these:'}
      </p>
      {agent && <AgentReach agent={agent} />}
      <Button busy={add.isPending} onClick={() => add.mutate()}>
        Add the agent
      </Button>
    </Callout>
  );
}

interface Readiness {
  /** Undefined while the tools are being listed, and when there is an obstacle. */
  ready: ReadySuite | undefined;
  /** Undefined when they are not known. */
  agentTools: ServerTool[] | undefined;
  obstacle: ReactNode;
}

export function useReadySuite(open: OpenSuite): Readiness {
  const { agent, agentPath, agentProblem, suite } = open;
  const agents = useAgents();
  const isKnown = agents.data?.some(({ path }) => path === agentPath);
  const isNeeded = needsAgentTools(suite);
  // An empty suite's first case is chosen from the agent's tools.
  const isWanted = Boolean(isKnown && agent) && (isNeeded || suite.cases.length === 0);
  const { data: agentTools, error, refetch, isFetching } = useAgentTools(open, isWanted);
  const ready = useMemo(() => {
    const tools = isNeeded ? agentTools : [];
    return isKnown && agent && tools ? readySuite(open, agent, tools) : undefined;
  }, [open, agent, isKnown, isNeeded, agentTools]);

  function obstacle() {
    if (agentProblem !== null) return <Callout tone="failure">{agentProblem}</Callout>;
    if (!agents.data && agents.error)
      return <Callout tone="failure">{agents.error.message}</Callout>;
    if (isKnown === false) return <UnknownAgent open={open} />;
    if (!isWanted || !error) return null;
    return (
      <Callout tone="failure">
        <p>The agent's tools could not be listed. {error.message}</p>
        <Button disabled={isFetching} onClick={() => void refetch()}>
          Try again
        </Button>
      </Callout>
    );
  }
  return { ready, agentTools, obstacle: obstacle() };
}
