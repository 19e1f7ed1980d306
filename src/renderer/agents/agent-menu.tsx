import { CopyPlus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { AgentEntry } from '../../shared/api/contract.ts';
import { clip } from '../../shared/text.ts';
import { ConfirmDialog } from '../ui/confirm-dialog.tsx';
import { Menu, type MenuItem } from '../ui/menu.tsx';
import { duplicateAgent, removeAgent } from './agent-actions.ts';
import { isUsable } from './agent-queries.ts';

export function AgentMenu({ entry }: { entry: AgentEntry }) {
  const [removing, setRemoving] = useState(false);
  const name = `“${clip(entry.name, 120)}”`;
  const items: MenuItem[] = [
    { label: 'Remove', icon: Trash2, danger: true, onSelect: () => setRemoving(true) },
  ];
  if (isUsable(entry)) {
    items.unshift({ label: 'Duplicate', icon: CopyPlus, onSelect: () => duplicateAgent(entry) });
  }
  return (
    <>
      <Menu label="Agent actions" items={items} />
      {removing && (
        <ConfirmDialog
          title="Remove this agent?"
          description={
            entry.managed
              ? `The file of ${name} will be deleted, with its tool edits. Its traces stay.`
              : `${name} leaves this list. Its file and its traces stay as they are.`
          }
          verb="Remove"
          onConfirm={() => removeAgent(entry)}
          onClose={() => setRemoving(false)}
        />
      )}
    </>
  );
}
