import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { ReplayResult } from '../../shared/replay/divergence.ts';
import { plural } from '../../shared/text.ts';
import type { TraceSummary } from '../../shared/trace/summary.ts';
import { isUsable, useAgents } from '../agents/agent-queries.ts';
import { AgentSelect } from '../agents/agent-select.tsx';
import { joinCommand } from '../agents/command-line.ts';
import { TextButton } from '../content/fold.tsx';
import { call } from '../data/client.ts';
import { WordDiff } from '../edits/word-diff.tsx';
import { navigate } from '../state/view.ts';
import { Button, CopyButton } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Callout, Section } from '../ui/display.tsx';
import { RadioCards } from '../ui/fields.tsx';
import './replay-dialog.css';

const MODES = [
  { value: 'recorded', label: 'As recorded', hint: 'With the prompt and tools in the trace.' },
  {
    value: 'agent',
    label: 'Against an agent',
    hint: 'With its present prompt and tools. Its servers start, only to be listed.',
  },
] as const;

const showFirstChange = (box: HTMLElement | null) =>
  box?.querySelector('ins, del')?.scrollIntoView({ block: 'center' });

function Outcome({ result, onShow }: { result: ReplayResult; onShow: (step: string) => void }) {
  const { divergence, matchedCalls, recordedCalls } = result;
  const matched = `${matchedCalls} of ${plural(recordedCalls, 'request')} matched the recording`;
  if (!divergence) {
    return (
      <Callout tone="success">
        <b>No divergence.</b> {matched}.
      </Callout>
    );
  }
  const { step, message, before, after } = divergence;
  return (
    <>
      <Callout tone="failure">
        <b>Diverged at {message}.</b> {matched} before that.
      </Callout>
      <Section
        title="From the recording to now"
        actions={
          step !== null && (
            <TextButton onClick={() => onShow(step)}>Show model call {divergence.call}</TextButton>
          )
        }
      >
        <div className="well replay-diff" ref={showFirstChange} tabIndex={0}>
          <WordDiff before={before} after={after} />
        </div>
      </Section>
    </>
  );
}

export function ReplayDialog({ trace, onClose }: { trace: TraceSummary; onClose: () => void }) {
  const agents = useAgents().data?.filter(isUsable) ?? [];
  const [mode, setMode] = useState<'recorded' | 'agent'>('recorded');
  const [chosenPath, setPath] = useState(trace.agentPath);
  const agent = agents.find(({ path }) => path === chosenPath) ?? agents[0];
  const agentPath = mode === 'agent' ? agent?.path : undefined;
  const replay = useQuery({
    queryKey: ['replay', trace.id, mode, agentPath],
    queryFn: () => call('traces.replay', { id: trace.id, agentPath }),
    // An agent's servers start only when the button is pressed.
    enabled: mode === 'recorded',
    gcTime: 0,
  });
  const agentOption = agentPath === undefined ? [] : ['--agent', agentPath];
  const command = joinCommand(['loopscope', 'replay', trace.id, ...agentOption]);
  function show(step: string) {
    onClose();
    navigate({ trace: trace.id, step });
  }
  const footer = (
    <>
      <Button onClick={onClose}>Close</Button>
      <Button
        variant="primary"
        disabled={replay.isFetching || (mode === 'agent' && !agent)}
        onClick={() => void replay.refetch()}
      >
        {replay.data ? 'Replay again' : 'Replay'}
      </Button>
    </>
  );
  return (
    <Dialog
      title="Replay"
      description="Runs the loop on the recorded replies and results, and compares each request with the recorded one. No model is asked, and no tool runs."
      footer={footer}
      onClose={onClose}
    >
      <RadioCards label="Replay" choices={MODES} value={mode} onChange={setMode} />
      {mode === 'agent' && <AgentSelect value={agent?.path ?? null} onChange={setPath} />}
      <output className="replay-result stack" aria-label="Result">
        {replay.isFetching && <p className="well muted">Replaying…</p>}
        {!replay.isFetching && replay.error && (
          <Callout tone="failure">{replay.error.message}</Callout>
        )}
        {!replay.isFetching && !replay.error && replay.data && (
          <Outcome result={replay.data} onShow={show} />
        )}
      </output>
      <Section
        title="In a terminal"
        actions={<CopyButton text={command} label="Copy the command" />}
      >
        <code className="well verbatim">{command}</code>
        <p className="field-hint">
          It exits with 1 on a divergence. For CI, export the trace and name its file in place of
          the id.
        </p>
      </Section>
    </Dialog>
  );
}
