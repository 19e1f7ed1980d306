import { useQuery } from '@tanstack/react-query';
import { Pencil } from 'lucide-react';
import { useState } from 'react';
import type { Difference, TraceDiff } from '../../shared/compare/comparison.ts';
import { whenWords } from '../../shared/compare/wording.ts';
import { Paged, TextButton } from '../content/fold.tsx';
import { call } from '../data/client.ts';
import { DiffEditor } from '../editor/editor.tsx';
import { WordDiff } from '../edits/word-diff.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Badge, Pending } from '../ui/display.tsx';

interface ChangeProps {
  diff: TraceDiff;
  change: Difference;
}

function WholeTexts({ diff, change, onClose }: ChangeProps & { onClose: () => void }) {
  const index = [...diff.changes, ...diff.setup].indexOf(change);
  const place = { before: diff.before.id, after: diff.after.id, index };
  const { data, error } = useQuery({
    queryKey: ['diff-texts', place],
    queryFn: () => call('traces.diffTexts', place),
    gcTime: 0,
  });
  return (
    <Dialog
      title={change.tool === null ? change.label : `${change.tool}: ${change.label}`}
      description="Before is on the left, and after on the right."
      size="wide"
      footer={<Button onClick={onClose}>Close</Button>}
      onClose={onClose}
    >
      <div className="editor-box compare-whole">
        {data ? (
          <DiffEditor
            label="Whole texts"
            original={data.before ?? ''}
            modified={data.after ?? ''}
            sideBySide
          />
        ) : (
          <Pending error={error} />
        )}
      </div>
    </Dialog>
  );
}

export function ByUser({ where = '' }: { where?: string }) {
  return (
    <Badge
      tone="warning"
      icon={Pencil}
      title={`The user put this in${where}, at a pause or a fork`}
    >
      by the user
    </Badge>
  );
}

function Texts({ diff, change }: ChangeProps) {
  const [showsWhole, setShowsWhole] = useState(false);
  const { kind, before, after, isCut } = change;
  if (kind === 'tool-list' && (before === null || after === null))
    return `Only ${before === null ? 'after' : 'before'}`;
  return (
    <>
      <WordDiff before={before ?? ''} after={after ?? ''} />
      {isCut && (
        <TextButton onClick={() => setShowsWhole(true)}>Compare the whole texts</TextButton>
      )}
      {showsWhole && (
        <WholeTexts diff={diff} change={change} onClose={() => setShowsWhole(false)} />
      )}
    </>
  );
}

interface ChangeListProps {
  diff: TraceDiff;
  changes: readonly Difference[];
  /** Says where each change begins, for a list that stands apart from the steps. */
  placed?: boolean;
}

export function ChangeList({ diff, changes, placed = false }: ChangeListProps) {
  return (
    <dl className="compare-changes">
      <Paged items={changes} pageSize={6}>
        {(change, index) => (
          <div key={index} data-change={change.kind}>
            <dt>
              {change.tool !== null && <code>{change.tool} </code>}
              {change.label}
              {placed && whenWords(change) && <Badge>{whenWords(change)}</Badge>}
              {change.byUser.length > 0 && <ByUser where={` ${change.byUser.join(' and ')}`} />}
              {change.kind === 'setup' && (
                <Badge title="The model does not see this, so it does not make the runs differ">
                  set-up
                </Badge>
              )}
            </dt>
            <dd>
              <Texts diff={diff} change={change} />
            </dd>
          </div>
        )}
      </Paged>
    </dl>
  );
}
