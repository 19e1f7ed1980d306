import { Check, Save } from 'lucide-react';
import { useState } from 'react';
import { editOf } from '../../shared/agent/offer-tools.ts';
import { MAX_NOTE_LENGTH } from '../../shared/api/catalogue-calls.ts';
import type { Arm, Plan } from '../../shared/experiment/plan.ts';
import { keyOf } from '../../shared/experiment/tool-keys.ts';
import { clip } from '../../shared/text.ts';
import { isUsable, useAgents, type UsableAgent } from '../agents/agent-queries.ts';
import { AgentSelect } from '../agents/agent-select.tsx';
import { useAction } from '../data/use-action.ts';
import { saveEdit } from '../edits/save-edit.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { showDone } from '../ui/toast.tsx';
import { DifferenceList } from './difference-list.tsx';
import { editDifferences } from './differences.ts';

interface SaveEditProps {
  plan: Plan;
  baseline: Arm;
  arm: Arm;
  /** What the trial found, for the tools' histories. */
  note: string;
  isProven: boolean;
}

/** Saves the tools that this arm changed. Its model, prompt and format stay in the trial. */
export function SaveEdit({ plan, baseline, arm, note, isProven }: SaveEditProps) {
  const { tools } = plan;
  const [chosenPath, setPath] = useState(plan.subject.agentPath ?? null);
  const [reviewing, setReviewing] = useState(false);
  const agents = useAgents().data?.filter(isUsable) ?? [];
  // The only agent is offered in the dialog, but is never saved to in one click.
  const path = chosenPath ?? (reviewing && agents.length === 1 ? agents[0]!.path : null);
  const target = agents.find((entry) => entry.path === path);
  const edited = new Set(editDifferences(baseline.edits, arm.edits, tools).map(({ tool }) => tool));
  const save = useAction(async (agent: UsableAgent) => {
    for (const tool of tools.filter((each) => edited.has(keyOf(each, tools)))) {
      const origin = { ...tool, editKey: keyOf(tool, tools) };
      await saveEdit(agent, origin, editOf(tool, arm.edits), clip(note, MAX_NOTE_LENGTH));
    }
    setPath(agent.path);
    setReviewing(false);
    showDone(`Saved to ${agent.name}.`);
  });
  if (edited.size === 0) return null;

  const fromAgentTo = ({ edits }: Arm) =>
    editDifferences(target?.agent.edits ?? {}, edits, tools).filter(({ tool }) => edited.has(tool));
  const pending = fromAgentTo(arm);
  const isSaved = target !== undefined && pending.length === 0;
  // Anything else would replace text that the trial never saw, so it is shown first.
  const isAsTried = target !== undefined && fromAgentTo(baseline).length === 0;
  const footer = (
    <>
      <Button onClick={() => setReviewing(false)}>Cancel</Button>
      <Button
        variant="primary"
        disabled={!target || isSaved}
        busy={save.isPending}
        onClick={() => target && save.mutate(target)}
      >
        Save
      </Button>
    </>
  );
  return (
    <>
      {isSaved ? (
        <span className="edit-saved row" data-tone="success">
          <Check aria-hidden />
          {target.name} has this edit
        </span>
      ) : (
        <Button
          variant={isProven && target ? 'primary' : 'default'}
          icon={Save}
          busy={save.isPending}
          onClick={() => (isAsTried ? save.mutate(target) : setReviewing(true))}
        >
          {isAsTried ? `Save to ${clip(target.name, 28)}` : 'Save to an agent…'}
        </Button>
      )}
      {reviewing && (
        <Dialog
          title="Save the edit to an agent"
          description="The agent's model will see this text. No server's definition is changed."
          footer={footer}
          onClose={() => setReviewing(false)}
        >
          <AgentSelect value={path} onChange={setPath} />
          {isSaved && <p className="absent">This agent already has the edit.</p>}
          {target && <DifferenceList differences={pending} />}
        </Dialog>
      )}
    </>
  );
}
