import { useState } from 'react';
import type { ToolOrigin } from '../../shared/agent/edit-to-store.ts';
import { originOf } from '../../shared/agent/origin-of.ts';
import type { Step } from '../../shared/trace/step.ts';
import type { OfferedTool } from '../../shared/trace/tool.ts';
import { isUsable } from '../agents/agent-queries.ts';
import { call } from '../data/client.ts';
import { useAction } from '../data/use-action.ts';
import { modelCallOf } from '../inspector/model-call-of.ts';
import type { PaneProps } from '../state/pane.ts';
import { useView } from '../state/view.ts';
import { AgentChooser } from './agent-chooser.tsx';
import { EditDialog } from './edit-dialog.tsx';
import { runAgain } from './rerun.ts';

/** A trace page's two ways to another run: as it was, or through an edit of one of its tools. */
export function useRerun({ trace, steps }: PaneProps) {
  const [editing, setEditing] = useState<{ origin: ToolOrigin; step: Step }>();
  const [choosing, setChoosing] = useState(false);

  const again = useAction(async () => {
    const agents = await call('agents.list', {});
    const own = agents.filter(isUsable).find(({ path }) => path === trace.agentPath);
    if (own) await runAgain(trace, own.path);
    else setChoosing(true);
  });

  function editTool(tool: OfferedTool): void {
    const selected = steps.find(({ id }) => id === useView.getState().step);
    if (selected)
      setEditing({ origin: originOf(tool), step: modelCallOf(selected, steps) ?? selected });
  }

  const dialog = (
    <>
      {editing && (
        <EditDialog
          trace={trace}
          steps={steps}
          {...editing}
          onClose={() => setEditing(undefined)}
        />
      )}
      {choosing && (
        <AgentChooser
          trace={trace}
          verb="Run"
          onChoose={({ path }) => runAgain(trace, path)}
          onClose={() => setChoosing(false)}
        />
      )}
    </>
  );
  return { editTool, runAgain: () => again.mutate(), starting: again.isPending, dialog };
}
