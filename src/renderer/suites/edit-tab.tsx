import { Play, Undo2, Wrench } from 'lucide-react';
import { useDeferredValue, useMemo } from 'react';
import { create } from 'zustand';
import type { Edits, ToolEdit } from '../../shared/agent/agent.ts';
import { editOf, neighboursOf, qualifiedName } from '../../shared/agent/offer-tools.ts';
import { planCaveats } from '../../shared/experiment/caveats.ts';
import { keyOf } from '../../shared/experiment/tool-keys.ts';
import { suitePlan, type ReadySuite } from '../../shared/suite/suite-plan.ts';
import type { ServerTool } from '../../shared/trace/tool.ts';
import { ToolEditor } from '../edits/tool-editor.tsx';
import { Caveats } from '../experiments/caveats.tsx';
import { editDifferences } from '../experiments/differences.ts';
import { RunCost } from '../experiments/run-cost.tsx';
import { Button } from '../ui/button.tsx';
import { EmptyState } from '../ui/display.tsx';
import { Select } from '../ui/fields.tsx';
import { allTools } from './suite-tools.ts';

interface Draft {
  /** The key of the tool in the editor. */
  tool?: string;
  /** By the tool's key. Each stands in for the agent's edit of that tool. */
  edits: ReadonlyMap<string, ToolEdit>;
}

const NO_DRAFT: Draft = { edits: new Map() };

/** By the suite's path. A draft outlives the tab, so that it can be refined after a run. */
const useDrafts = create<ReadonlyMap<string, Draft>>(() => new Map());

function withDraft(edits: Edits, draft: Draft['edits'], tools: readonly ServerTool[]): Edits {
  const merged = new Map(Object.entries(edits));
  for (const tool of tools) {
    const key = keyOf(tool, tools);
    const edit = draft.get(key);
    if (!edit) continue;
    merged.delete(qualifiedName(tool));
    merged.set(key, edit);
  }
  return Object.fromEntries(merged);
}

function mostExpected({ cases }: ReadySuite): string | undefined {
  const counts = new Map<string, number>();
  for (const { expect } of cases) if (expect) counts.set(expect, (counts.get(expect) ?? 0) + 1);
  return [...counts].toSorted((a, b) => b[1] - a[1])[0]?.[0];
}

interface EditTabProps {
  ready: ReadySuite;
  isStarting: boolean;
  onRun: (edits: Edits) => void;
}

export function EditTab({ ready, isStarting, onRun }: EditTabProps) {
  const draft = useDrafts((drafts) => drafts.get(ready.path)) ?? NO_DRAFT;
  const change = (fields: Partial<Draft>) =>
    useDrafts.setState((drafts) => new Map(drafts).set(ready.path, { ...draft, ...fields }), true);
  const tools = useMemo(() => allTools(ready), [ready]);
  const edits = useMemo(
    () => withDraft(ready.arm.edits, draft.edits, tools),
    [ready, draft.edits, tools],
  );
  const settled = useDeferredValue(edits);
  const plan = useMemo(() => suitePlan(ready, { edits: settled }), [ready, settled]);
  const caveats = useMemo(
    () => planCaveats(plan).filter(({ code }) => code !== 'same-arms'),
    [plan],
  );
  const wanted = draft.tool ?? mostExpected(ready);
  const tool = tools.find((each) => keyOf(each, tools) === wanted) ?? tools[0];
  const neighbours = useMemo(() => {
    const together = ready.cases.find((asked) => tool && asked.tools?.includes(tool))?.tools;
    return neighboursOf(tool, together ?? ready.tools, settled);
  }, [ready, tool, settled]);
  if (!tool) return <EmptyState icon={Wrench} title="The agent has no tools to edit" />;

  const key = keyOf(tool, tools);
  const edited = new Set(editDifferences(ready.arm.edits, edits, tools).map((each) => each.tool));
  const choices = tools
    .map((each) => keyOf(each, tools))
    .map((value) => ({ value, label: edited.has(value) ? `${value} (edited)` : value }));
  return (
    <div className="suite-edit stack">
      <div className="suite-edit-bar row">
        <Select
          aria-label="Tool to edit"
          choices={choices}
          value={key}
          onChange={(value) => change({ tool: value })}
        />
        {edited.size > 0 && (
          <Button variant="quiet" icon={Undo2} onClick={() => change(NO_DRAFT)}>
            Discard
          </Button>
        )}
        <span className="spacer" />
        {edited.size > 0 ? (
          <RunCost plan={plan} />
        ) : (
          <span className="faint">Change a tool to compare it with the agent as it is.</span>
        )}
        <Button
          variant="primary"
          icon={Play}
          disabled={edited.size === 0}
          busy={isStarting}
          onClick={() => onRun(edits)}
        >
          Run with this edit
        </Button>
      </div>
      <ToolEditor
        tool={tool}
        edit={editOf(tool, edits)}
        onChange={(edit) => change({ tool: key, edits: new Map(draft.edits).set(key, edit) })}
        neighbours={neighbours}
        format={ready.arm.format}
        api={ready.arm.model.api}
      />
      <Caveats notes={caveats} />
    </div>
  );
}
