import { Copy, Download } from 'lucide-react';
import { useState } from 'react';
import type { ToolEdit } from '../../shared/agent/agent.ts';
import { applyEdit } from '../../shared/agent/apply-edit.ts';
import { definitionFile, editsFile, patchFile } from '../../shared/catalogue/take-home.ts';
import { TextButton } from '../content/fold.tsx';
import { saveFile } from '../data/save-file.ts';
import { useRemembered } from '../inspector/preferences.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Checkbox } from '../ui/fields.tsx';
import { Segmented } from '../ui/tabs.tsx';
import { showDone, showError } from '../ui/toast.tsx';
import type { ToolRow } from './tool-rows.ts';

const LINE_SIGNS = new Map([
  ['+', 'added'],
  ['-', 'removed'],
]);

export function Preview({ text, isPatch }: { text: string; isPatch: boolean }) {
  const lines = isPatch ? text.split(/(?<=\n)/) : [text];
  return (
    <pre className="well verbatim take-home-text">
      {lines.map((line, index) => (
        <span key={index} data-line={index > 1 ? LINE_SIGNS.get(line.charAt(0)) : undefined}>
          {line}
        </span>
      ))}
    </pre>
  );
}

interface TakeHomeDialogProps {
  row: ToolRow;
  edit: ToolEdit;
  onClose: () => void;
}

export function TakeHomeDialog({ row, edit, onClose }: TakeHomeDialogProps) {
  const { definition, agent, state } = row;
  const form = useRemembered('take-home', [
    { value: 'description', label: 'Description' },
    { value: 'edits', label: 'Edits file' },
    { value: 'patch', label: 'Unified diff' },
  ]);
  const [withOthers, setWithOthers] = useState(false);
  const agentEdits = agent?.agent.edits ?? {};
  const hasOthers = Object.keys(agentEdits).some((key) => key !== state.editKey);
  const edits = { ...(withOthers && agentEdits), [state.editKey]: edit };
  const original = definitionFile(definition);
  const file = {
    description: null,
    edits: editsFile((withOthers && agent?.name) || definition.name, edits),
    patch: patchFile(definition, edit),
  }[form.value];
  const text = form.value === 'description' ? applyEdit(definition, edit).description : file?.text;
  const copy = () =>
    navigator.clipboard.writeText(text ?? '').then(() => showDone('Copied.'), showError);

  return (
    <Dialog
      title="Export the edit"
      description="An edit is only an overlay. To fix the tool for everyone, change its server."
      onClose={onClose}
      footer={
        <>
          <Button onClick={onClose}>Close</Button>
          <Button
            variant={file ? 'default' : 'primary'}
            icon={Copy}
            disabled={!text}
            onClick={copy}
          >
            Copy
          </Button>
          {file && (
            <Button variant="primary" icon={Download} onClick={() => saveFile(file)}>
              Save the file
            </Button>
          )}
        </>
      }
    >
      <div className="row">
        <Segmented label="Form" {...form} />
      </div>
      {text ? (
        <Preview text={text} isPatch={form.value === 'patch'} />
      ) : (
        <p className="well absent">
          {form.value === 'patch' ? 'This edit changes no text.' : 'The description is empty.'}
        </p>
      )}
      <p className="field-hint">
        {form.value === 'description' && "Paste it into the server's source."}
        {form.value === 'edits' && (
          <>
            This is what <code>--edits FILE</code> and an agent's <code>edits</code> take.
          </>
        )}
        {form.value === 'patch' && file && (
          <>
            <code>patch -p1 &lt; {file.fileName}</code> applies it to the server's definition.{' '}
            <TextButton onClick={() => saveFile(original)}>Save {original.fileName}</TextButton>
          </>
        )}
      </p>
      {form.value === 'edits' && hasOthers && (
        <Checkbox
          label="Include the agent's other edits"
          checked={withOthers}
          onChange={setWithOthers}
        />
      )}
    </Dialog>
  );
}
