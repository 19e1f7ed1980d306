import { useMemo } from 'react';
import { isByHand } from '../../shared/catalogue/entries.ts';
import { eventsOfType, type EventOf } from '../../shared/trace/event.ts';
import { textOf, type Part } from '../../shared/trace/message.ts';
import { childrenOf, stepById } from '../../shared/trace/step-index.ts';
import type { Step } from '../../shared/trace/step.ts';
import type { OfferedTool, ToolDefinition } from '../../shared/trace/tool.ts';
import { useStepsAt } from '../content/at-playhead.ts';
import { Attachments } from '../content/attachments.tsx';
import { Fold, Paged, TextButton } from '../content/fold.tsx';
import { JsonText } from '../content/json-text.tsx';
import { Parts } from '../content/parts.tsx';
import { SchemaTree } from '../content/schema-tree.tsx';
import { StructuredResult, useResultTree } from '../content/structured-result.tsx';
import { CallArguments, NoResult } from '../content/tool-call.tsx';
import { StepChangeNote } from '../debug/change-notes.tsx';
import { changesIn } from '../../shared/debug/change-words.ts';
import { implementationOf } from '../../shared/tool-files/implementation.ts';
import { useChangedEventsAt } from '../debug/use-changed-events.ts';
import { StepFindings } from '../findings/finding-cards.tsx';
import { selectStep } from '../state/view.ts';
import { CopyButton } from '../ui/button.tsx';
import { Pending, Section } from '../ui/display.tsx';
import { Facts } from '../ui/facts.tsx';
import { Segmented, Tabs } from '../ui/tabs.tsx';
import { EditButton, SchemaViews, ToolSummary } from './offered-tool.tsx';
import { offsetLabel, Panel, Retries, StepLink } from './panel.tsx';
import { remember, useRemembered } from './preferences.ts';
import type { StepViewProps } from './step-view.ts';
import { StepTraffic } from './traffic.tsx';
import { ArgsTrap, ToolParts } from '../tool-files/tool-parts.tsx';
import { Traceback } from '../tool-files/traceback.tsx';

type Call = EventOf<'tool.requested'>;

/** Its server's definition, with the words that the model was given. */
function asSeen({ name, description, parameters, origin }: OfferedTool): ToolDefinition {
  return { ...origin?.definition, name, description, inputSchema: parameters };
}

/** A tap stands between a client and a server, and sees no model. */
const isTapTrace = ({ capture }: StepViewProps['trace']) => capture?.via === 'tap';

type UnknownToolProps = Pick<StepViewProps, 'trace' | 'step'> & { call: Call };

function UnknownTool({ call: { name, parent }, trace, step }: UnknownToolProps) {
  const isTap = isTapTrace(trace);
  // Many logs and spans leave the tools out, which says nothing of what was offered.
  if (trace.capture && !isTap && !step.findings.some(({ code }) => code === 'unknown-tool')) {
    return (
      <p className="well verbatim">
        The source recorded no definition of <code>{name}</code>.
      </p>
    );
  }
  const showTools = () => {
    remember('model', 'tools');
    selectStep(parent);
  };
  return (
    <div className="well stack">
      <p className="verbatim">
        {isTap ? 'The tap saw no listed tool' : 'The model was offered no tool'} named{' '}
        <code>{name}</code>.
      </p>
      {parent !== null && <TextButton onClick={showTools}>See the tools it was offered</TextButton>}
    </div>
  );
}

export function ArgumentsSection({ title, call }: { title: string; call: Call }) {
  const view = useRemembered('arguments', [
    { value: 'tree', label: 'Tree' },
    { value: 'text', label: 'As written' },
  ]);
  const readable = call.arguments !== null;
  const actions = (
    <>
      {readable && <Segmented label="Arguments view" {...view} />}
      <CopyButton text={call.argumentsText} label="Copy the arguments" />
    </>
  );
  return (
    <Section title={title} actions={actions}>
      <div className="well" data-failed={!readable || call.violations.length > 0}>
        {readable && view.value === 'text' ? (
          <JsonText text={call.argumentsText} />
        ) : (
          <CallArguments call={call} />
        )}
      </div>
    </Section>
  );
}

function Result({ ended: { message, result, status } }: { ended: EventOf<'tool.ended'> }) {
  const parts = message.parts.flatMap((part): Part[] =>
    part.type === 'result' ? part.content : [part],
  );
  const isImage = (part: Part) => part.type === 'image';
  const unsentImages = parts.some(isImage) ? [] : result.content.filter(isImage);
  const tree = useResultTree(result);
  // The tree below is the easier read, so the text leaves room for it.
  const lines = tree?.isFromText ? 2 : undefined;
  return (
    <>
      <div className="well" data-failed={status === 'error'}>
        <Parts parts={parts} lines={lines} />
      </div>
      {unsentImages.length > 0 && (
        <Fold summary="Images that are not in this message" defaultOpen>
          <Parts parts={unsentImages} />
        </Fold>
      )}
      <Attachments list={result.attachments} />
      <StructuredResult tree={tree} />
      <Traceback text={result.traceback} />
    </>
  );
}

function ProgressNotes({ step, notes }: { step: Step; notes: EventOf<'tool.progress'>[] }) {
  if (notes.length === 0) return null;
  return (
    <Section title="Progress">
      <ol className="timed-list">
        <Paged items={notes} pageSize={20}>
          {({ at, progress, total, text }, index) => (
            <li key={index}>
              <time>{offsetLabel(at, step.startedAt)}</time>
              <div>{text}</div>
              <span className="faint numeric">
                {total === null ? progress : `${progress} / ${total}`}
              </span>
            </li>
          )}
        </Paged>
      </ol>
    </Section>
  );
}

function Overview({ trace, steps, step, call, onEditTool }: StepViewProps & { call: Call }) {
  const { data, error } = useChangedEventsAt(trace.id, step, [
    'tool.ended',
    'tool.progress',
    'step.retried',
  ]);
  const [ended] = eventsOfType(data ?? [], 'tool.ended');
  const approvals = useMemo(() => childrenOf(steps, step.id, 'approval'), [steps, step.id]);
  const asked = useStepsAt(approvals);
  const parent = stepById(steps, step.parent);
  const { tool } = call;
  const byHand = isByHand(call);
  return (
    <Panel>
      <StepFindings {...{ trace, steps, step, onEditTool }} />
      <Section
        title={
          byHand
            ? "The server's definition"
            : `What the ${isTapTrace(trace) ? 'client' : 'model'} saw`
        }
        actions={tool && !byHand && <EditButton tool={tool} onEditTool={onEditTool} />}
      >
        {tool ? (
          <div className="well stack">
            <ToolSummary tool={tool} />
            <hr />
            <div className="schema-glance">
              <SchemaTree schema={tool.parameters} openLevels={1} />
            </div>
          </div>
        ) : (
          <UnknownTool call={call} trace={trace} step={step} />
        )}
        {tool && <ArgsTrap definition={asSeen(tool)} />}
      </Section>
      <ArgumentsSection
        title={byHand || changesIn(step).has('arguments') ? 'Arguments' : 'What it sent'}
        call={call}
      />
      <StepChangeNote traceId={trace.id} step={step} kind="arguments" />
      <Section
        title={byHand ? 'Result' : 'What it got back'}
        actions={
          ended && <CopyButton text={textOf(ended.message.parts)} label="Copy the message" />
        }
      >
        {!data && <Pending error={error} />}
        {ended && <Result ended={ended} />}
        {data && !ended && (
          <div className="well">
            <NoResult step={step} />
          </div>
        )}
      </Section>
      <StepChangeNote traceId={trace.id} step={step} kind="result" />
      {asked.length > 0 && (
        <Section title={asked.some(({ asks }) => asks) ? 'Asked of you' : 'Approval'}>
          {approvals.map((approval) => (
            <StepLink key={approval.id} step={approval} steps={steps} />
          ))}
        </Section>
      )}
      <ProgressNotes step={step} notes={eventsOfType(data ?? [], 'tool.progress')} />
      <Retries step={step} retries={eventsOfType(data ?? [], 'step.retried')} />
      {parent && (
        <Section title="Asked for by">
          <StepLink step={parent} steps={steps} />
          <Facts facts={[['Call id', <code key="id">{call.callId}</code>]]} />
        </Section>
      )}
    </Panel>
  );
}

function SchemaTab({ tool }: { tool: OfferedTool }) {
  const output = tool.origin?.definition.outputSchema;
  return (
    <>
      <SchemaViews tool={tool} />
      {output && (
        <Section title="Output schema, from the server">
          <div className="well">
            <SchemaTree schema={output} />
          </div>
        </Section>
      )}
    </>
  );
}

export function ToolView(props: StepViewProps) {
  const { trace, step } = props;
  const { data, error } = useChangedEventsAt(trace.id, step, ['tool.requested']);
  const call = data?.[0];
  const definition = call?.tool && asSeen(call.tool);
  const implementation = definition && implementationOf(definition);
  const tabs = useRemembered('tool', [
    { value: 'overview', label: 'Overview' },
    { value: 'schema', label: 'Schema' },
    ...(implementation ? [{ value: 'source', label: 'Source' } as const] : []),
    { value: 'raw', label: 'Raw' },
  ]);
  return (
    <Tabs label="Tool call" {...tabs}>
      {!call && tabs.value !== 'raw' && <Pending error={error} />}
      {call && tabs.value === 'overview' && <Overview {...props} call={call} />}
      {call && tabs.value === 'schema' && (
        <Panel>
          {call.tool ? (
            <SchemaTab tool={call.tool} />
          ) : (
            <UnknownTool call={call} trace={trace} step={props.step} />
          )}
        </Panel>
      )}
      {implementation && tabs.value === 'source' && (
        <Panel>
          <ToolParts definition={definition} implementation={implementation} />
        </Panel>
      )}
      {tabs.value === 'raw' && <StepTraffic traceId={trace.id} step={step} />}
    </Tabs>
  );
}
