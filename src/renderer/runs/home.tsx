import { Bot, Clapperboard, FolderOpen, LockKeyhole, Plug } from 'lucide-react';
import { isExampleServer, isUsable, useAgents, type UsableAgent } from '../agents/agent-queries.ts';
import { startNewAgent } from '../agents/drafts.ts';
import { call } from '../data/client.ts';
import { useAction } from '../data/use-action.ts';
import { useDocumentTitle } from '../shell/use-document-title.ts';
import { navigate } from '../state/view.ts';
import { chooseTraceFiles } from '../traces/trace-files.ts';
import { Callout, LoadFailed, Loading } from '../ui/display.tsx';
import { useComposer } from './composer-state.ts';
import { Composer } from './composer.tsx';
import { EXAMPLE_PROMPTS } from './example-prompts.ts';
import { openSamples } from './samples.ts';
import './home.css';

function hasExampleServer({ agent }: UsableAgent): boolean {
  return Object.values(agent.mcpServers ?? {}).some(isExampleServer);
}

async function startRun({ agentPath, prompt }: { agentPath: string; prompt: string }) {
  const { format, approve, paused, prompt: typed } = useComposer.getState();
  const { id } = await call('runs.start', {
    agentPath,
    prompt,
    format: format ?? undefined,
    approve,
    paused,
  });
  if (prompt === typed) useComposer.setState({ prompt: '' });
  navigate({ trace: id });
}

function Examples({ busy, onRun }: { busy: boolean; onRun: (prompt: string) => void }) {
  return (
    <section className="stack" aria-label="Examples">
      <h2>Try an example</h2>
      <div className="home-examples">
        {EXAMPLE_PROMPTS.map(({ prompt, shows, icon: Icon, kind }) => (
          <button
            key={prompt}
            type="button"
            className="home-card"
            data-kind={kind}
            disabled={busy}
            onClick={() => onRun(prompt)}
          >
            <span className="kind-icon">
              <Icon aria-hidden />
            </span>
            <strong>{prompt}</strong>
            <span>{shows}</span>
          </button>
        ))}
      </div>
    </section>
  );
}

function OtherStarts() {
  const samples = useAction(openSamples);
  const starts = [
    {
      title: 'Open the samples',
      text: 'Recordings of a real, small model.',
      icon: Clapperboard,
      onClick: () => samples.mutate(),
    },
    {
      title: 'Open a trace file',
      text: 'Or drop or paste one here.',
      icon: FolderOpen,
      onClick: chooseTraceFiles,
    },
    {
      title: 'Connect your agent',
      text: 'Record one that runs elsewhere.',
      icon: Plug,
      onClick: () => navigate({ page: 'connect' }),
    },
    {
      title: 'Set up your agent',
      text: 'Your model and MCP servers.',
      icon: Bot,
      onClick: () => startNewAgent(),
    },
  ];
  return (
    <section className="home-starts" aria-label="Other ways to start">
      {starts.map(({ title, text, icon: Icon, onClick }) => (
        <button key={title} type="button" className="home-card" onClick={onClick}>
          <Icon aria-hidden />
          <strong>{title}</strong>
          <span>{text}</span>
        </button>
      ))}
    </section>
  );
}

function NewRun({ agents }: { agents: UsableAgent[] }) {
  const agentPath = useComposer((state) => state.agentPath);
  const run = useAction(startRun);
  const chosen =
    agents.find(({ path }) => path === agentPath) ?? agents.find(hasExampleServer) ?? agents[0];
  if (!chosen) return <Callout>There is no agent to run yet. Set one up below.</Callout>;
  const controls = {
    busy: run.isPending,
    onRun: (prompt: string) => run.mutate({ agentPath: chosen.path, prompt }),
  };
  return (
    <>
      <Composer chosen={chosen} {...controls} />
      {hasExampleServer(chosen) && <Examples {...controls} />}
    </>
  );
}

export function Home() {
  const { data: agents, error } = useAgents();
  useDocumentTitle('New run');
  if (!agents) return error ? <LoadFailed error={error} /> : <Loading />;
  return (
    <div className="home">
      <div className="home-column">
        <header>
          <h1>See why your agent chose that tool</h1>
          <p className="muted">
            Run it, read exactly what the model saw, fix a description, and compare.
          </p>
        </header>
        <NewRun agents={agents.filter(isUsable)} />
        <OtherStarts />
        <p className="home-privacy">
          <LockKeyhole aria-hidden />
          Traces stay on this machine. Loopscope contacts only the models and servers that you
          choose.
        </p>
      </div>
    </div>
  );
}
