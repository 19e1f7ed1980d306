import { useQuery } from '@tanstack/react-query';
import { ArrowRight, ChartBarBig, Pencil, Plus, Snowflake, Umbrella } from 'lucide-react';
import { plural } from '../../shared/text.ts';
import { isLive } from '../../shared/trace/summary.ts';
import { isExampleServer, isUsable, useAgents } from '../agents/agent-queries.ts';
import { call } from '../data/client.ts';
import { useAction } from '../data/use-action.ts';
import { openNewRun } from '../runs/composer-state.ts';
import { EXAMPLE_PROMPTS } from '../runs/example-prompts.ts';
import { useDocumentTitle } from '../shell/use-document-title.ts';
import { Button } from '../ui/button.tsx';
import { StatusIcon } from '../ui/step-icons.tsx';
import { openTrial, type TrialStart } from './open-trial.ts';

const RECENT_TRACES = 5;
const EXAMPLE_POLL_MS = 150;

const STAGES = [
  {
    icon: Snowflake,
    title: 'Freeze a decision',
    text: 'Select a model call in any trace and press Try an edit.',
  },
  {
    icon: Pencil,
    title: 'Change one thing',
    text: "A tool's description, the system prompt, the model or the format.",
  },
  {
    icon: ChartBarBig,
    title: 'Measure it',
    text: 'The decision is sampled without and with the change. No tool runs.',
  },
];

async function firstCallOf(traceId: string): Promise<TrialStart> {
  const steps = await call('traces.steps', { id: traceId, afterSeq: 0 });
  const [first] = steps
    .filter(({ kind }) => kind === 'model')
    .toSorted((a, b) => a.firstSeq - b.firstSeq);
  if (!first) throw new Error('That trace has no model call.');
  return { traceId, step: first.id };
}

/** Records the run in which a vague description loses the umbrella question to a web search. */
async function recordExample(agentPath: string): Promise<TrialStart> {
  const { id } = await call('runs.start', { agentPath, prompt: EXAMPLE_PROMPTS[0].prompt });
  for (;;) {
    const trace = await call('traces.get', { id });
    // By its second model call, the first has its reply.
    if (!trace || !isLive(trace) || trace.status === 'paused' || trace.modelCalls > 1) break;
    await new Promise((resolve) => setTimeout(resolve, EXAMPLE_POLL_MS));
  }
  return { ...(await firstCallOf(id)), tool: 'get_weather' };
}

function RecentTraces() {
  const open = useAction(firstCallOf);
  const { data = [] } = useQuery({
    queryKey: ['traces', 'to-try'],
    queryFn: () => call('traces.list', {}),
  });
  const traces = data.filter(({ modelCalls }) => modelCalls > 0).slice(0, RECENT_TRACES);
  if (traces.length === 0) return null;
  return (
    <section className="stack" aria-label="Recent traces">
      <h2>Or start from a recent trace</h2>
      <div className="trial-card trial-recent">
        {traces.map(({ id, title, status, modelCalls }) => (
          <button
            key={id}
            type="button"
            className="row"
            onClick={() => open.mutate(id, { onSuccess: openTrial })}
          >
            <StatusIcon status={status} />
            <span className="spacer truncate">{title}</span>
            <span className="absent">{plural(modelCalls, 'model call')}</span>
            <ArrowRight className="faint" aria-hidden />
          </button>
        ))}
      </div>
    </section>
  );
}

export function TrialsHome() {
  const example = useAction(recordExample);
  const exampleAgent = useAgents()
    .data?.filter(isUsable)
    .find(
      ({ agent: { model, mcpServers = {} } }) =>
        model.api === 'builtin' && Object.values(mcpServers).some(isExampleServer),
    );
  useDocumentTitle('Trials');
  return (
    <div className="trials-home">
      <div className="stack">
        <header>
          <h1>Prove that an edit works</h1>
          <p className="muted">
            A description is a prompt, and a rewrite can make things worse. Measure it at the step
            that failed.
          </p>
        </header>
        <ol className="trial-stages">
          {STAGES.map(({ icon: Icon, title, text }) => (
            <li key={title} className="trial-card">
              <Icon aria-hidden />
              <h2>{title}</h2>
              <p className="muted">{text}</p>
            </li>
          ))}
        </ol>
        <div className="row wrapping">
          {exampleAgent && (
            <Button
              variant="primary"
              icon={Umbrella}
              busy={example.isPending}
              onClick={() => example.mutate(exampleAgent.path, { onSuccess: openTrial })}
            >
              {example.isPending ? 'Recording the run…' : "Fix the example's wrong choice"}
            </Button>
          )}
          <Button icon={Plus} onClick={openNewRun}>
            Record a run
          </Button>
        </div>
        <RecentTraces />
      </div>
    </div>
  );
}
