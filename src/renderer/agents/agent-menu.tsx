import { CopyPlus, Trash2 } from 'lucide-react';
import type { AgentEntry } from '../../shared/api/contract.ts';
import { Menu, type MenuItem } from '../ui/menu.tsx';
import { duplicateAgent, removeAgent } from './agent-actions.ts';
import { isUsable } from './agent-queries.ts';

export function AgentMenu({ entry }: { entry: AgentEntry }) {
  const items: MenuItem[] = [
    { label: 'Remove', icon: Trash2, danger: true, onSelect: () => removeAgent(entry) },
  ];
  if (isUsable(entry)) {
    items.unshift({ label: 'Duplicate', icon: CopyPlus, onSelect: () => duplicateAgent(entry) });
  }
  return <Menu label="Agent actions" items={items} />;
}
