import { useMutation } from '@tanstack/react-query';
import { FlaskConical, RotateCw } from 'lucide-react';
import { useMemo, useState } from 'react';
import { AGENT_DEFAULTS, type Agent, type Edits, type ToolEdit } from '../../shared/agent/agent.ts';
import { applyEdit, editOver, isEmptyEdit, trimEdit } from '../../shared/agent/apply-edit.ts';
import type { ToolOrigin } from '../../shared/agent/edit-to-store.ts';
import { editOf, qualifiedName } from '../../shared/agent/offer-tools.ts';
import { originOf } from '../../shared/agent/origin-of.ts';
import { MAX_NOTE_LENGTH } from '../../shared/api/catalogue-calls.ts';
import type { Step } from '../../shared/trace/step.ts';
import type { OfferedTool, ToolDefinition } from '../../shared/trace/tool.ts';
import { isUsable, useAgents, type UsableAgent } from '../agents/agent-queries.ts';
import { useStepEvents, useTraceEvents } from '../data/trace-queries.ts';
import { kindLabel } from '../inspector/panel.tsx';
import type { PaneProps } from '../state/pane.ts';
import { openTrial } from '../trials/open-trial.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Callout, Pending } from '../ui/display.tsx';
import { Input } from '../ui/fields.tsx';
import { showDone } from '../ui/toast.tsx';
import { AgentChooser } from './agent-chooser.tsx';
import { runAgain } from './rerun.ts';
import { saveEdit } from './save-edit.ts';
import { ToolEditor } from './tool-editor.tsx';
import './edit-dialog.css';

const VERBS = { save: 'Save', run: 'Save and run again' };

type Intent = keyof typeof VERBS;

interface Draft {
  /** Undefined until the user changes something. */
  edit?: ToolEdit;
  note: string;
}

/** Escape and a visit to a trial leave the typing here. Only Cancel and Save drop it. */
const drafts = new Map<string, Draft>();

function useDraft(key: string) {
  const [draft, setDraft] = useState(drafts.get(key) ?? { note: '' });
  function change(fields: Partial<Draft>): void {
    drafts.set(key, { ...draft, ...fields });
    setDraft({ ...draft, ...fields });
  }
  return { ...draft, change, drop: () => drafts.delete(key) };
}

function neighboursOf(tool: ToolOrigin, offered: readonly OfferedTool[] = [], edits: Edits = {}) {
  return offered
    .filter((each) => qualifiedName(originOf(each)) !== qualifiedName(tool))
    .map(({ name, description, parameters, origin }): ToolDefinition =>
      origin
        ? applyEdit(origin.definition, editOf(origin, edits))
        : { name, description, inputSchema: parameters },
    );
}

function useNeighbours(tool: ToolOrigin, offered?: readonly OfferedTool[], edits?: Edits) {
  return useMemo(() => neighboursOf(tool, offered, edits), [tool, offered, edits]);
}

const isSame = (a: ToolEdit, b: ToolEdit) => JSON.stringify(a) === JSON.stringify(b);

interface EditDialogProps extends PaneProps {
  origin: ToolOrigin;
  /** The model call that was offered the tool. */
  step: Step;
  onClose: () => void;
}

export function EditDialog({ trace, steps, origin, step, onClose }: EditDialogProps) {
  const agents = useAgents();
  const runs = useTraceEvents(trace, ['run.started']);
  const context = useStepEvents(trace.id, step, ['model.context']);
  const draft = useDraft(`${trace.id} ${qualifiedName(origin)}`);
  const [choosingFor, setChoosingFor] = useState<Intent>();

  const { definition, editKey } = origin;
  const offered = context.data?.[0]?.tools;
  const own = agents.data?.filter(isUsable).find(({ path }) => path === trace.agentPath);
  const recorded = runs.data?.findLast(({ seq }) => seq < step.firstSeq)?.agent;
  const neighbours = useNeighbours(origin, offered, (own?.agent ?? recorded)?.edits);
  const editIn = (agent?: Agent) => trimEdit(definition, editOf(origin, agent?.edits ?? {}));
  const saved = editIn(own?.agent ?? recorded);
  const edit = draft.edit ?? saved;
  // An edit that began from an old copy of the agent file would overwrite what is in it now.
  const isLoaded = agents.data && agents.isFetchedAfterMount && runs.data && context.data;

  function discard(): void {
    draft.drop();
    onClose();
  }

  async function saveTo(agent: UsableAgent, intent: Intent): Promise<void> {
    await saveEdit(agent, origin, edit, draft.note);
    if (intent === 'run') await runAgain(trace, agent.path);
    else showDone(`Saved ${definition.name} in ${agent.name}.`);
    discard();
  }

  const save = useMutation({
    mutationFn: async (intent: Intent) => (own ? saveTo(own, intent) : setChoosingFor(intent)),
  });

  function tryEdit(): void {
    const edits = { [editKey]: editOver(definition, editIn(recorded), edit) };
    openTrial({ traceId: trace.id, step: step.id, edits, tool: editKey });
  }

  function overwriteWarning(agent: Agent): string | null {
    const theirs = editIn(agent);
    if (isEmptyEdit(theirs) || isSame(theirs, edit)) return null;
    return `This replaces the agent's own edit of ${definition.name}.`;
  }

  const callName = kindLabel(step, steps).toLowerCase();
  const source = origin.server ? `From the server “${origin.server}”, as` : 'As';
  const keeper = own ? `the agent “${own.name}”` : 'an agent that you choose';
  const isBusy = !isLoaded || save.isPending;
  const footer = (
    <div className="edit-footer">
      {save.error && <Callout tone="failure">{save.error.message}</Callout>}
      <Input
        aria-label="Note"
        placeholder="Note for the tool's history (optional)"
        maxLength={MAX_NOTE_LENGTH}
        value={draft.note}
        onChange={(note) => draft.change({ note })}
      />
      <Button onClick={discard}>Cancel</Button>
      {step.kind === 'model' && (
        <Button
          icon={FlaskConical}
          title={`Samples ${callName} without and with the edit. Saves nothing and runs no tool.`}
          disabled={isBusy}
          onClick={tryEdit}
        >
          Try this edit
        </Button>
      )}
      <Button
        disabled={isBusy || (own !== undefined && isSame(edit, saved))}
        onClick={() => save.mutate('save')}
      >
        {VERBS.save}
      </Button>
      <Button
        variant="primary"
        icon={RotateCw}
        disabled={isBusy}
        onClick={() => save.mutate('run')}
      >
        {VERBS.run}
      </Button>
    </div>
  );
  return (
    <Dialog
      title={`Edit ${definition.name}`}
      description={`${source} offered in ${callName}. Saving keeps the edit in ${keeper}.`}
      size="wide"
      footer={footer}
      onClose={onClose}
    >
      {!isLoaded && <Pending error={agents.error ?? runs.error ?? context.error} />}
      {isLoaded && !save.isPending && !isSame(saved, editIn(recorded)) && (
        <Callout>
          This tool has been edited since this run, so the text below is not what the model saw.
        </Callout>
      )}
      {isLoaded && (
        <ToolEditor
          tool={origin}
          edit={edit}
          onChange={(changed) => draft.change({ edit: changed })}
          neighbours={neighbours}
          format={recorded?.format ?? trace.format ?? AGENT_DEFAULTS.format}
          api={recorded?.model.api}
          listed={offered?.find((tool) => !tool.origin && tool.name === definition.name)}
          autoFocus
        />
      )}
      {choosingFor && (
        <AgentChooser
          trace={trace}
          verb={VERBS[choosingFor]}
          warningFor={overwriteWarning}
          onChoose={(agent) => saveTo(agent, choosingFor)}
          onClose={() => setChoosingFor(undefined)}
        />
      )}
    </Dialog>
  );
}
