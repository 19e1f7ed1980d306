import { Pencil, Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { ProxyState } from '../../shared/api/proxy-calls.ts';
import type { FlightEdit } from '../../shared/proxy/settings.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Field, TextArea, TextField } from '../ui/fields.tsx';
import { FormPart } from '../ui/form-part.tsx';
import { useSwitch } from './proxy-state.ts';
import { Toggle } from './switches.tsx';

const NEW_EDIT: FlightEdit = { tool: '', parameters: [] };

interface EditDialogProps {
  edit: FlightEdit;
  edits: readonly FlightEdit[];
  onClose: () => void;
}

function EditDialog({ edit, edits, onClose }: EditDialogProps) {
  const [draft, setDraft] = useState(edit);
  const flip = useSwitch();
  const tool = draft.tool.trim();
  const others = edits.filter((each) => each.tool !== edit.tool);
  const isTaken = others.some((each) => each.tool === tool);
  const isEmpty = draft.description === undefined && draft.parameters.length === 0;
  const save = () =>
    flip.mutate({ edits: [...others, { ...draft, tool }] }, { onSuccess: onClose });
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="primary" disabled={!tool || isTaken || isEmpty} onClick={save}>
        Save
      </Button>
    </>
  );
  return (
    <Dialog
      title="Edit a description in flight"
      description="The model sees this text in place of your agent's, while edits are switched on."
      footer={footer}
      onClose={onClose}
    >
      <TextField
        mono
        label="Tool"
        hint="As your agent names it."
        error={isTaken ? 'This tool has an edit already.' : undefined}
        value={draft.tool}
        onChange={(name) => setDraft({ ...draft, tool: name })}
      />
      <Field label="Description">
        {(control) => (
          <TextArea
            {...control}
            rows={6}
            value={draft.description ?? ''}
            onChange={(description) => setDraft({ ...draft, description })}
          />
        )}
      </Field>
    </Dialog>
  );
}

export function EditsSwitch({ state: { edits, appliesEdits } }: { state: ProxyState }) {
  const [open, setOpen] = useState<FlightEdit | null>(null);
  const flip = useSwitch();
  function remove(edit: FlightEdit) {
    const rest = edits.filter((each) => each !== edit);
    flip.mutate({ edits: rest, appliesEdits: appliesEdits && rest.length > 0 });
  }
  return (
    <FormPart
      title="Edit in flight"
      hint="Try a new description on your agent before you change its code."
    >
      <Toggle
        label="Apply these edits to every request"
        isOn={appliesEdits && edits.length > 0}
        disabled={edits.length === 0}
        onChange={(isOn) => flip.mutate({ appliesEdits: isOn })}
      >
        <Button icon={Plus} onClick={() => setOpen(NEW_EDIT)}>
          Add an edit
        </Button>
      </Toggle>
      {edits.length === 0 ? (
        <p className="field-hint">
          None yet. A trial on a proxied trace can send its edit here with “Apply in the proxy”.
        </p>
      ) : (
        <ul className="connect-list" aria-label="Edits in flight">
          {edits.map((edit) => (
            <li key={edit.tool} className="flight-edit">
              <div className="row">
                <code className="spacer truncate">{edit.tool}</code>
                <IconButton
                  icon={Pencil}
                  label={`Change the edit of ${edit.tool}`}
                  onClick={() => setOpen(edit)}
                />
                <IconButton
                  icon={Trash2}
                  label={`Remove the edit of ${edit.tool}`}
                  onClick={() => remove(edit)}
                />
              </div>
              {edit.description !== undefined && (
                <p>{edit.description || <em>An empty description</em>}</p>
              )}
              {edit.parameters.map(([name, text]) => (
                <p key={name}>
                  <code>{name}</code> {text}
                </p>
              ))}
            </li>
          ))}
        </ul>
      )}
      {open && <EditDialog edit={open} edits={edits} onClose={() => setOpen(null)} />}
    </FormPart>
  );
}
