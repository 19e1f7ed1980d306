import { useState } from 'react';
import { TextField } from './fields.tsx';
import { FormDialog } from './form-dialog.tsx';

interface PathDialogProps {
  title: string;
  description: string;
  example: string;
  onAdd: (path: string) => Promise<unknown>;
  onClose: () => void;
}

/** Asks for a file by its path, which a browser's own chooser does not tell. */
export function PathDialog({ example, onAdd, ...dialog }: PathDialogProps) {
  const [path, setPath] = useState('');
  return (
    <FormDialog {...dialog} verb="Add" disabled={path.trim() === ''} onSubmit={() => onAdd(path)}>
      <TextField
        mono
        label="Full path"
        placeholder={example}
        hint="On the machine that runs Loopscope."
        value={path}
        onChange={setPath}
      />
    </FormDialog>
  );
}
