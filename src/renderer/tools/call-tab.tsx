import { keepPreviousData, skipToken, useQuery } from '@tanstack/react-query';
import { Play, Plug, Square } from 'lucide-react';
import { useEffect, useMemo, useRef, useState, type SubmitEvent } from 'react';
import { isJsonObject, type JsonObject } from '../../shared/json.ts';
import { isLive } from '../../shared/trace/summary.ts';
import { hintsOf } from '../../shared/trace/tool.ts';
import type { UsableAgent } from '../agents/agent-queries.ts';
import { JsonTree } from '../content/json-tree.tsx';
import { TextBlock } from '../content/text-block.tsx';
import { call } from '../data/client.ts';
import { queryClient } from '../data/core-source.ts';
import { useAction } from '../data/use-action.ts';
import { destructiveWarning } from '../runs/approvals.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Callout, EmptyState, Section } from '../ui/display.tsx';
import { Segmented } from '../ui/tabs.tsx';
import { CallResult } from './call-result.tsx';
import { ConnectButtons, useConnections } from './connection.tsx';
import { initialArguments } from './form/field-shapes.ts';
import { marked, SchemaForm, Violations } from './form/schema-form.tsx';
import { JsonInput } from './form/value-inputs.tsx';
import { changeDraft, useToolDraft } from './tool-drafts.ts';
import type { ToolRow } from './tool-rows.ts';
import { useRunningCall } from './use-running-call.ts';

const VIEWS = [
  { value: 'form', label: 'Form' },
  { value: 'json', label: 'JSON' },
] as const;

/** The core checks, since the page may not compile a schema, and so a run's check is the same. */
function checkQuery({ state, definition }: ToolRow, args: JsonObject) {
  return {
    queryKey: ['argument-check', state.server.id, JSON.stringify(args)],
    queryFn: () =>
      call('catalogue.checkArguments', { schema: definition.inputSchema, arguments: args }),
  };
}

function warningFor({ definition, server }: ToolRow, { agent }: UsableAgent): string | null {
  if (hintsOf(definition).destructive) return destructiveWarning(definition);
  return agent.mcpServers?.[server]?.alwaysAsk ? 'This server is set to always ask.' : null;
}

function useCallTrace(id: string | undefined) {
  const queryFn = id === undefined ? skipToken : () => call('traces.get', { id });
  return useQuery({ queryKey: ['trace', id], queryFn }).data;
}

function NotConnected({ agent, problem }: { agent: UsableAgent; problem: string | undefined }) {
  return (
    <Callout tone={problem ? 'failure' : 'neutral'}>
      <div className="row">
        <div className="spacer">
          <TextBlock
            text={
              problem ?? `A call needs the server. Connecting starts the servers of ${agent.name}.`
            }
            lines={4}
            prose
          />
        </div>
        <ConnectButtons agent={agent} />
      </div>
    </Callout>
  );
}

function CallForm({ row, agent }: { row: ToolRow; agent: UsableAgent }) {
  const { server, name, definition } = row;
  const schema = definition.inputSchema;
  const draft = useToolDraft(row);
  const initial = useMemo(() => initialArguments(schema), [schema]);
  const args = draft.arguments ?? initial;
  const form = useRef<HTMLFormElement>(null);
  const result = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<'form' | 'json'>('form');
  const [resets, setResets] = useState(0);
  const [refusals, setRefusals] = useState(0);
  const wasTried = refusals > 0;
  const [isConfirming, setConfirming] = useState(false);
  const connection = useConnections(agent).find((each) => each.server === server);
  useRunningCall(row, agent.path);
  const trace = useCallTrace(draft.callTrace);
  const check = useQuery({ ...checkQuery(row, args), placeholderData: keepPreviousData }).data;
  const all = check?.violations ?? [];
  const violations = marked(all, wasTried);
  const warning = warningFor(row, agent);

  useEffect(() => {
    if (refusals > 0)
      form.current?.querySelector('[role=alert]')?.scrollIntoView({ block: 'center' });
  }, [refusals]);

  const send = useAction(async (confirmed: boolean) => {
    setConfirming(false);
    const request = { agentPath: agent.path, server, name, arguments: args, confirmed };
    changeDraft(row, { callTrace: (await call('catalogue.call', request)).id });
    result.current?.scrollIntoView({ block: 'nearest' });
  });
  const proceed = () => (warning ? setConfirming(true) : send.mutate(false));
  const checkAndProceed = useAction(async () => {
    const checked = await queryClient.fetchQuery(checkQuery(row, args));
    if (checked.violations.length === 0) proceed();
    else setRefusals((count) => count + 1);
  });
  const cancel = useAction((id: string) => call('runs.cancel', { id }));
  const isRunning = trace ? isLive(trace) : false;
  const canCall = connection?.problem === null && !isRunning && !send.isPending;

  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (canCall && !checkAndProceed.isPending) checkAndProceed.mutate();
  }
  function reset() {
    changeDraft(row, { arguments: undefined });
    setRefusals(0);
    setResets(resets + 1);
  }
  const setArguments = (next: JsonObject) => changeDraft(row, { arguments: next });
  // Text that is not JSON yet would be lost in the other view.
  const switchView = (next: typeof view) => form.current?.reportValidity() && setView(next);

  return (
    <div className="tool-columns">
      <form ref={form} className="call-form stack" aria-label="Call by hand" onSubmit={submit}>
        {connection?.problem !== null && (
          <NotConnected agent={agent} problem={connection?.problem} />
        )}
        <Section
          key={resets}
          title="Arguments"
          actions={
            <Segmented label="Arguments view" choices={VIEWS} value={view} onChange={switchView} />
          }
        >
          {view === 'form' ? (
            <SchemaForm
              schema={schema}
              value={args}
              onChange={setArguments}
              violations={all}
              marksMissing={wasTried}
            />
          ) : (
            <>
              <JsonInput
                whole
                value={args}
                onChange={(next) => isJsonObject(next) && setArguments(next)}
                control={{
                  'aria-label': 'Arguments as JSON',
                  'aria-invalid': violations.length > 0,
                }}
              />
              <Violations list={violations} from={0} />
            </>
          )}
        </Section>
        {check?.schemaProblem && (
          <Callout tone="warning">
            The arguments cannot be checked against this schema: {check.schemaProblem}
          </Callout>
        )}
        <div className="call-actions row">
          <Button type="submit" variant="primary" icon={Play} disabled={!canCall}>
            Call
          </Button>
          {trace && isRunning && (
            <Button icon={Square} busy={cancel.isPending} onClick={() => cancel.mutate(trace.id)}>
              Cancel
            </Button>
          )}
          {wasTried && violations.length > 0 && (
            <Button
              title="Sends the arguments as they are, to see what the server makes of them"
              disabled={!canCall}
              onClick={() => form.current?.reportValidity() && proceed()}
            >
              Call anyway
            </Button>
          )}
          <span className="spacer" />
          <Button variant="quiet" onClick={reset}>
            Reset
          </Button>
        </div>
      </form>
      <div ref={result} className="call-result">
        <Section title="Result">
          {trace ? (
            <CallResult trace={trace} />
          ) : (
            <p className="well absent">
              The result appears here, and each call is kept as a trace.
            </p>
          )}
        </Section>
      </div>
      {isConfirming && (
        <Dialog
          title={`Call ${name}?`}
          description={`This really runs the tool, on the server "${server}".`}
          onClose={() => setConfirming(false)}
          footer={
            <>
              <Button onClick={() => setConfirming(false)}>Cancel</Button>
              <Button variant="danger" onClick={() => send.mutate(true)}>
                Call it
              </Button>
            </>
          }
        >
          <Callout tone="warning">{warning}</Callout>
          <div className="well">
            {Object.keys(args).length > 0 ? (
              <JsonTree value={args} violations={violations} />
            ) : (
              <p className="absent">No arguments</p>
            )}
          </div>
        </Dialog>
      )}
    </div>
  );
}

export function CallTab({ row }: { row: ToolRow }) {
  if (row.agent) return <CallForm row={row} agent={row.agent} />;
  return (
    <EmptyState icon={Plug} title="None of your agents has this tool">
      Loopscope never starts a server that only a trace names. Add the server to an agent on the
      Agents page, and connect that agent here.
    </EmptyState>
  );
}
