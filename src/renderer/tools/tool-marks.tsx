import { isEmptyEdit } from '../../shared/agent/apply-edit.ts';
import { Badge, type Tone } from '../ui/display.tsx';
import { useDraftEdit } from './tool-drafts.ts';
import type { ToolRow } from './tool-rows.ts';

type Mark = [shown: boolean, label: string, tone: Tone, meaning: string];

/** What sets a tool apart, the most pressing first. */
export function ToolMarks({ row, limit }: { row: ToolRow; limit?: number }) {
  const { state, edit, covered, schemaChanges } = row;
  const { unsaved } = useDraftEdit(row);
  const isBreaking = schemaChanges.some(({ breaking }) => breaking);
  const isEdited = !isEmptyEdit({ ...edit, hidden: undefined });
  const marks: Mark[] = [
    [unsaved, 'Unsaved', 'accent', 'The editor holds changes that are not saved'],
    [isBreaking, 'Breaking change', 'warning', 'Calls that worked before may now fail'],
    [state.change !== null && !isBreaking, 'Changed', 'warning', 'Its server has changed it'],
    [covered.length > 0, 'Outdated edit', 'warning', "The edit was made on the server's old text"],
    [edit.hidden === true, 'Hidden', 'neutral', 'The model is not offered this tool'],
    [isEdited && covered.length === 0, 'Edited', 'accent', 'The model gets your edit'],
    [!state.listed, 'Not listed', 'neutral', "Its server's latest list left it out"],
  ];
  return marks
    .filter(([shown]) => shown)
    .slice(0, limit)
    .map(([, label, tone, meaning]) => (
      <Badge key={label} tone={tone} title={meaning}>
        {label}
      </Badge>
    ));
}
