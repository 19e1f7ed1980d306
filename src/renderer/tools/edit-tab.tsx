import { Download } from 'lucide-react';
import { useState, type SubmitEvent } from 'react';
import { isEmptyEdit } from '../../shared/agent/apply-edit.ts';
import { MAX_NOTE_LENGTH } from '../../shared/api/catalogue-calls.ts';
import type { ToolDefinition } from '../../shared/trace/tool.ts';
import { useAction } from '../data/use-action.ts';
import { ToolEditor } from '../edits/tool-editor.tsx';
import { Button } from '../ui/button.tsx';
import { Input } from '../ui/fields.tsx';
import { showDone } from '../ui/toast.tsx';
import { TakeHomeDialog } from './take-home-dialog.tsx';
import { changeDraft, settleDraft, useDraftEdit, useToolDraft } from './tool-drafts.ts';
import type { ToolRow } from './tool-rows.ts';
import { saveToolEdit } from './use-tools.ts';
import { WriteBackButton } from '../tool-files/write-back.tsx';

export function EditTab({
  row,
  neighbours,
}: {
  row: ToolRow;
  neighbours: readonly ToolDefinition[];
}) {
  const { agent, server, definition, format } = row;
  const { edit, unsaved } = useDraftEdit(row);
  const { note = '' } = useToolDraft(row);
  const [isTakingHome, setTakingHome] = useState(false);
  const save = useAction(async () => {
    await saveToolEdit(row, edit, note);
    settleDraft(row, edit);
    showDone(`Saved in ${agent?.name}. Its next run uses it.`);
  });
  const canSave = agent !== undefined && unsaved && !save.isPending;
  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (canSave) save.mutate();
  }
  return (
    <div className="tool-edit">
      <div className="tool-edit-body">
        <ToolEditor
          tool={{ server, definition }}
          edit={edit}
          onChange={(next) => changeDraft(row, { edit: next })}
          neighbours={neighbours}
          format={format}
          api={agent?.agent.model.api}
        />
      </div>
      <form className="tool-edit-foot row" aria-label="Save the edit" onSubmit={submit}>
        <Button icon={Download} disabled={isEmptyEdit(edit)} onClick={() => setTakingHome(true)}>
          Export the edit
        </Button>
        <WriteBackButton row={row} edit={edit} />
        {agent ? (
          <Input
            aria-label="Note"
            placeholder="A note for the history: why this edit?"
            maxLength={MAX_NOTE_LENGTH}
            disabled={!unsaved}
            value={note}
            onChange={(typed) => changeDraft(row, { note: typed })}
          />
        ) : (
          <p className="field-hint spacer">
            To save an edit, connect an agent that has this tool. You can still try it or take it
            home.
          </p>
        )}
        <Button variant="quiet" disabled={!unsaved} onClick={() => settleDraft(row, edit)}>
          Discard
        </Button>
        {agent && (
          <Button type="submit" variant="primary" disabled={!canSave}>
            Save
          </Button>
        )}
      </form>
      {isTakingHome && (
        <TakeHomeDialog row={row} edit={edit} onClose={() => setTakingHome(false)} />
      )}
    </div>
  );
}
