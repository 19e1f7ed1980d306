import { Copy, Download, Pencil, Repeat, Trash2 } from 'lucide-react';
import { useState, type KeyboardEvent } from 'react';
import type { TraceSummary } from '../../shared/trace/summary.ts';
import { call } from '../data/client.ts';
import { ReplayDialog } from '../debug/replay-dialog.tsx';
import { openExport } from '../export/export-state.ts';
import { Input } from '../ui/fields.tsx';
import { Menu } from '../ui/menu.tsx';
import { showDone, showError } from '../ui/toast.tsx';
import { deleteTrace } from './delete-trace.ts';

const MAX_TITLE_LENGTH = 500;

const selectAll = (input: HTMLInputElement | null) => {
  input?.focus();
  input?.select();
};

/** Enter or leaving the field saves; Esc keeps the old title. */
export function TitleInput({ trace, onDone }: { trace: TraceSummary; onDone: () => void }) {
  const [text, setText] = useState(trace.title);
  function save() {
    const title = text.trim();
    if (title === '' || title === trace.title) onDone();
    else call('traces.rename', { id: trace.id, title }).then(onDone, showError);
  }
  function onKeyDown(event: KeyboardEvent<HTMLInputElement>) {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Enter') event.currentTarget.blur();
    if (event.key === 'Escape') onDone();
  }
  return (
    <Input
      ref={selectAll}
      aria-label="Title"
      maxLength={MAX_TITLE_LENGTH}
      value={text}
      onChange={setText}
      onBlur={save}
      onKeyDown={onKeyDown}
    />
  );
}

export function copyTraceId({ id }: TraceSummary): void {
  navigator.clipboard.writeText(id).then(() => showDone(`Copied ${id}.`), showError);
}

export function TraceMenu({ trace, onRename }: { trace: TraceSummary; onRename: () => void }) {
  const [replaying, setReplaying] = useState(false);
  return (
    <>
      <Menu
        label="Trace actions"
        items={[
          { label: 'Rename', icon: Pencil, onSelect: onRename },
          { label: 'Export', icon: Download, onSelect: () => openExport(trace.id) },
          ...(trace.modelCalls > 0
            ? [{ label: 'Replay', icon: Repeat, onSelect: () => setReplaying(true) }]
            : []),
          { label: 'Copy the id', icon: Copy, onSelect: () => copyTraceId(trace) },
          { label: 'Delete', icon: Trash2, danger: true, onSelect: () => deleteTrace(trace) },
        ]}
      />
      {replaying && <ReplayDialog trace={trace} onClose={() => setReplaying(false)} />}
    </>
  );
}
