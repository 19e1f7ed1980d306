import { useMutation } from '@tanstack/react-query';
import { FileUp, ListChecks, Pencil, Plus, Search, Trash2 } from 'lucide-react';
import { useRef, useState } from 'react';
import type { OpenSuite } from '../../shared/api/suite-calls.ts';
import { keyOf, NO_CALL } from '../../shared/experiment/tool-keys.ts';
import type { ReadySuite } from '../../shared/suite/suite-plan.ts';
import { MAX_SUITE_MEGABYTES, promptOf } from '../../shared/suite/suite.ts';
import { clip, plural } from '../../shared/text.ts';
import type { ServerTool } from '../../shared/trace/tool.ts';
import { Paged } from '../content/fold.tsx';
import { base64Of } from '../data/base64-of.ts';
import { call } from '../data/client.ts';
import { useAction } from '../data/use-action.ts';
import { deleteWithUndo, quoted } from '../state/undo.ts';
import { ChoiceName } from '../trials/choice.tsx';
import { Button, IconButton } from '../ui/button.tsx';
import { Badge, Callout, EmptyState } from '../ui/display.tsx';
import { Input } from '../ui/fields.tsx';
import { CaseDialog, type PlacedCase } from './case-dialog.tsx';
import { changeSuites } from './suite-queries.ts';

const PAGE_SIZE = 100;
const SHOWN_LENGTH = 300;

type Asking = { action: 'add'; placed?: never } | { action: 'edit'; placed: PlacedCase };

async function importFile(path: string, file: File) {
  if (file.size > MAX_SUITE_MEGABYTES * 2 ** 20) {
    throw new Error(`${file.name} is larger than the limit of ${MAX_SUITE_MEGABYTES} MB.`);
  }
  const data = await base64Of(file);
  return changeSuites(call('suites.import', { path, fileName: file.name, data }));
}

function isOffered(ready: ReadySuite | undefined, index: number): boolean {
  const asked = ready?.cases[index];
  if (!ready || !asked || asked.expect === null) return true;
  const tools = asked.tools ?? ready.tools;
  return tools.some((tool) => keyOf(tool, tools) === asked.expect);
}

interface CaseRowProps {
  path: string;
  placed: PlacedCase;
  hasTool: boolean;
  onAsk: (asking: Asking) => void;
}

function CaseRow({ path, placed, hasTool, onAsk }: CaseRowProps) {
  const { index, was } = placed;
  const prompt = clip(promptOf(was), SHOWN_LENGTH);
  const remove = useAction(() =>
    deleteWithUndo(
      { kind: 'case', path, index, was },
      { done: `Deleted the case ${quoted(was.name ?? prompt)}.` },
    ),
  );
  return (
    <li>
      <span className="faint numeric">{index + 1}</span>
      <span className="row">
        <span className="truncate" title={prompt}>
          {was.name ?? prompt}
        </span>
        {was.messages && <Badge>{plural(was.messages.length, 'message')}</Badge>}
        {was.tools && <Badge>{plural(was.tools.length, 'own tool')}</Badge>}
      </span>
      <span className="case-expected row">
        <ChoiceName choice={was.expect ?? NO_CALL} />
        {!hasTool && <Badge tone="warning">no such tool</Badge>}
        {was.arguments && (
          <code className="truncate faint spacer">
            {clip(JSON.stringify(was.arguments), SHOWN_LENGTH)}
          </code>
        )}
      </span>
      <span className="case-actions">
        <IconButton
          icon={Pencil}
          label={`Edit case ${index + 1}`}
          onClick={() => onAsk({ action: 'edit', placed })}
        />
        <IconButton
          icon={Trash2}
          label={`Delete case ${index + 1}`}
          disabled={remove.isPending}
          onClick={({ detail }) => detail < 2 && remove.mutate()}
        />
      </span>
    </li>
  );
}

interface CaseTableProps {
  open: OpenSuite;
  ready: ReadySuite | undefined;
  agentTools: readonly ServerTool[] | undefined;
}

export function CaseTable({ open: { path, suite }, ready, agentTools }: CaseTableProps) {
  const [asking, setAsking] = useState<Asking | null>(null);
  const [search, setSearch] = useState('');
  const chooser = useRef<HTMLInputElement>(null);
  const imported = useMutation({ mutationFn: (file: File) => importFile(path, file) });
  const close = () => setAsking(null);
  const wanted = search.trim().toLowerCase();
  const shown = suite.cases
    .map((was, index) => ({ was, index }))
    .filter(({ was }) =>
      [was.name, promptOf(was), was.expect].some((text) => text?.toLowerCase().includes(wanted)),
    );

  return (
    <div className="suite-cases stack">
      <div className="row">
        <Input
          type="search"
          aria-label="Filter the cases"
          placeholder="Filter the cases"
          value={search}
          onChange={setSearch}
        />
        <span className="spacer" />
        <Button icon={FileUp} busy={imported.isPending} onClick={() => chooser.current?.click()}>
          Import JSONL or CSV
        </Button>
        <Button icon={Plus} onClick={() => setAsking({ action: 'add' })}>
          Add a case
        </Button>
        <input
          hidden
          ref={chooser}
          type="file"
          onChange={({ target }) => {
            if (target.files?.[0]) imported.mutate(target.files[0]);
            // So that the same file can be chosen again once it is mended.
            target.value = '';
          }}
        />
      </div>
      <output className="suite-import-note">
        {imported.error && <Callout tone="failure">{imported.error.message}</Callout>}
        {imported.data && (
          <Callout tone="success">
            {[`Imported ${plural(imported.data.added, 'case')}.`, ...imported.data.notes].join(' ')}
          </Callout>
        )}
      </output>
      {suite.cases.length === 0 && (
        <EmptyState icon={ListChecks} title="No cases yet">
          Type one, keep a step of a trace as a test, or import a file with the columns{' '}
          <code>prompt</code> and <code>expect</code>.
        </EmptyState>
      )}
      {suite.cases.length > 0 && shown.length === 0 && (
        <EmptyState icon={Search} title="No case matches" />
      )}
      {shown.length > 0 && (
        <div className="case-grid" data-columns="written">
          <div className="case-grid-head" aria-hidden>
            <span />
            <span>Request</span>
            <span>Expected</span>
          </div>
          <ul aria-label="Cases">
            <Paged items={shown} pageSize={PAGE_SIZE}>
              {(placed) => (
                <CaseRow
                  key={placed.index}
                  path={path}
                  placed={placed}
                  hasTool={isOffered(ready, placed.index)}
                  onAsk={setAsking}
                />
              )}
            </Paged>
          </ul>
        </div>
      )}
      {asking && (
        <CaseDialog path={path} placed={asking.placed} agentTools={agentTools} onClose={close} />
      )}
    </div>
  );
}
