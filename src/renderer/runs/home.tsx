import { Bot, Clapperboard, Compass, FolderOpen, LockKeyhole, Plug } from 'lucide-react';
import { isExampleServer, isUsable, useAgents, type UsableAgent } from '../agents/agent-queries.ts';
import { startNewAgent } from '../agents/drafts.ts';
import { runCommand } from '../commands/registry.ts';
import { call } from '../data/client.ts';
import { useAction } from '../data/use-action.ts';
import { useDocumentTitle } from '../shell/use-document-title.ts';
import { navigate } from '../state/view.ts';
import { Button } from '../ui/button.tsx';
import { Callout, Pending } from '../ui/display.tsx';
import { useComposer } from './composer-state.ts';
import { Composer } from './composer.tsx';
import { EXAMPLE_PROMPTS } from './example-prompts.ts';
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

function TourOffer() {
  return (
    <div className="home-tour row" data-tone="accent">
      <span className="kind-icon">
        <Compass aria-hidden />
      </span>
      <p className="spacer">
        <strong>Fix a wrong tool choice in two minutes</strong>
        <span>Step through a sample run, then prove a better description. No key is needed.</span>
      </p>
      <Button variant="primary" onClick={() => runCommand('tour.start')}>
        Take the tour
      </Button>
    </div>
  );
}

function OtherStarts() {
  const starts = [
    {
      title: 'Open the samples',
      text: 'Runs of a real, small model',
      icon: Clapperboard,
      onClick: () => runCommand('samples.open'),
    },
    {
      title: 'Import a trace file',
      text: 'Or drop or paste one here',
      icon: FolderOpen,
      onClick: () => runCommand('trace.import'),
    },
    {
      title: 'Connect your agent',
      text: 'Record it where it runs',
      icon: Plug,
      onClick: () => navigate({ page: 'connect' }),
    },
    {
      title: 'Set up your agent',
      text: 'Your model and MCP servers',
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
  if (!chosen) return <Callout>There is no agent to run yet. Set one up above.</Callout>;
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
  if (!agents) return <Pending error={error} />;
  return (
    <div className="home">
      <div className="home-column">
        <header>
          <h1>See why your agent chose that tool</h1>
          <p className="muted">
            Run it, read exactly what the model saw, fix a description, and compare.
          </p>
        </header>
        <div className="stack">
          <TourOffer />
          <OtherStarts />
        </div>
        <NewRun agents={agents.filter(isUsable)} />
        <p className="home-privacy">
          <LockKeyhole aria-hidden />
          Traces stay on this machine. Loopscope contacts only the models and servers that you
          choose.
        </p>
      </div>
    </div>
  );
}
