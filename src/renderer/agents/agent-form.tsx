import { Play } from 'lucide-react';
import { useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { Agent } from '../../shared/agent/agent.ts';
import type { AgentEntry } from '../../shared/api/contract.ts';
import { useCommands } from '../commands/use-commands.ts';
import { useAction } from '../data/use-action.ts';
import { chooseAgent } from '../runs/composer-state.ts';
import { useDocumentTitle } from '../shell/use-document-title.ts';
import { navigate } from '../state/view.ts';
import { Button, CopyButton } from '../ui/button.tsx';
import { TextField } from '../ui/fields.tsx';
import { FormPart } from '../ui/form-part.tsx';
import { PageHeader } from '../ui/page-header.tsx';
import { showDone } from '../ui/toast.tsx';
import { isUnsaved, openAgent, saveDraft } from './agent-actions.ts';
import type { AgentDraft } from './agent-draft.ts';
import { AgentMenu } from './agent-menu.tsx';
import { setDraft } from './drafts.ts';
import { EditList } from './edit-list.tsx';
import { LimitFields } from './limit-fields.tsx';
import { ModelFields } from './model-fields.tsx';
import { PromptFields } from './prompt-fields.tsx';
import { ServerList } from './server-list.tsx';
import { FixedToolList } from '../tool-files/fixed-tool-list.tsx';
import { ToolFileList } from '../tool-files/tool-file-list.tsx';

function openComposer(path: string): void {
  chooseAgent(path);
  navigate({});
}

interface AgentFormProps {
  id: string;
  /** Undefined until the agent has a file. */
  entry: AgentEntry | undefined;
  draft: AgentDraft;
}

export function AgentForm({ id, entry, draft }: AgentFormProps) {
  const body = useRef<HTMLDivElement>(null);
  const [showErrors, setShowErrors] = useState(false);
  // Fields keep half-typed text of their own, which a discard must clear too.
  const [discards, setDiscards] = useState(0);
  const { fields } = draft;
  const unsaved = isUnsaved(id, draft);
  const title = fields.name ?? entry?.name ?? 'New agent';
  useDocumentTitle(title);

  const change = (parts: Partial<AgentDraft>) => setDraft(id, { ...draft, ...parts });
  const changeFields = (changed: Partial<Agent>) => change({ fields: { ...fields, ...changed } });

  const saving = useAction(() => saveDraft(id, draft));
  function save(then: (path: string) => void) {
    if (saving.isPending) return;
    flushSync(() => setShowErrors(true));
    const invalid = body.current?.querySelector<HTMLElement>('[aria-invalid=true]');
    invalid?.scrollIntoView({ block: 'center' });
    invalid?.focus();
    if (invalid) return;
    setShowErrors(false);
    // The form of a new agent is gone by the time it is saved, and `mutate` would not call back.
    saving.mutateAsync().then(then, () => undefined);
  }
  const justSave = () => unsaved && save(() => showDone(`Saved ${title}.`));
  useCommands({ 'agent.save': justSave });

  function discard() {
    setDraft(id, null);
    setShowErrors(false);
    setDiscards(discards + 1);
    if (!entry) openAgent(null);
  }

  return (
    <div className="agent-form">
      <PageHeader
        title={title}
        details={
          <>
            <span className="truncate" title={entry?.path}>
              {entry?.path ?? 'Saving makes a file in the data folder.'}
            </span>
            {entry && <CopyButton text={entry.path} label="Copy the path" />}
          </>
        }
      >
        {unsaved && (
          <Button variant="quiet" onClick={discard}>
            Discard
          </Button>
        )}
        <Button disabled={!unsaved} busy={saving.isPending} onClick={justSave}>
          Save
        </Button>
        <Button
          variant="primary"
          icon={Play}
          onClick={() => (unsaved ? save(openComposer) : openComposer(id))}
        >
          {unsaved ? 'Save and run' : 'Run'}
        </Button>
        {entry && <AgentMenu entry={entry} />}
      </PageHeader>
      <div className="agent-parts" ref={body} key={discards} inert={saving.isPending && !entry}>
        <FormPart title="Agent" hint="Shown in lists and on its traces.">
          <TextField
            label="Name"
            placeholder={entry?.name}
            value={fields.name ?? ''}
            onChange={(name) => changeFields({ name: name || undefined })}
          />
        </FormPart>
        <FormPart title="Model" hint="What decides which tool to call.">
          <ModelFields
            value={fields.model}
            showErrors={showErrors}
            onChange={(model) => changeFields({ model })}
          />
        </FormPart>
        <FormPart title="MCP servers" hint="Where the tools come from.">
          <ServerList
            servers={draft.servers}
            entry={entry}
            showErrors={showErrors}
            onChange={(servers) => change({ servers })}
          />
        </FormPart>
        <FormPart
          title="Tool files"
          hint="LangChain tools in Python, or tools in TypeScript or JavaScript."
        >
          <ToolFileList
            agent={fields}
            entry={entry}
            showErrors={showErrors}
            onChange={(toolFiles) => changeFields({ toolFiles })}
          />
        </FormPart>
        <FormPart
          title="Fixed tools"
          hint="A schema and a result, to design a tool before it exists."
        >
          <FixedToolList
            tools={fields.fixedTools ?? []}
            onChange={(fixedTools) => changeFields({ fixedTools })}
          />
        </FormPart>
        <FormPart title="Prompt" hint="How the model is told about its tools.">
          <PromptFields draft={draft} onChange={change} />
        </FormPart>
        <FormPart title="Tool edits" hint="What the model sees instead of the servers' own words.">
          <EditList
            edits={(entry?.agent ?? draft.base).edits}
            agentPath={entry?.path}
            reverted={draft.reverted}
            onChange={(reverted) => change({ reverted })}
          />
        </FormPart>
        <FormPart title="Limits" hint="When a run gives up.">
          <LimitFields agent={fields} onChange={changeFields} />
        </FormPart>
      </div>
    </div>
  );
}
