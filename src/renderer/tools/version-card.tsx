import { Undo2 } from 'lucide-react';
import { useMemo, useState, type SubmitEvent } from 'react';
import { MAX_NOTE_LENGTH } from '../../shared/api/catalogue-calls.ts';
import { isSameJson } from '../../shared/catalogue/canonical-json.ts';
import { schemaChanges } from '../../shared/catalogue/schema-changes.ts';
import { editToward } from '../../shared/catalogue/version-edits.ts';
import { plural } from '../../shared/text.ts';
import { Fold, Paged } from '../content/fold.tsx';
import { call } from '../data/client.ts';
import { useAction } from '../data/use-action.ts';
import { fullTime, shortTime } from '../traces/when.ts';
import { Button } from '../ui/button.tsx';
import { Badge } from '../ui/display.tsx';
import { Input } from '../ui/fields.tsx';
import { showDone } from '../ui/toast.tsx';
import { changeCatalogue } from './catalogue-queries.ts';
import { compareVersions, type NumberedVersion } from './comparison.ts';
import type { ToolRow } from './tool-rows.ts';
import { saveToolEdit, showStep } from './use-tools.ts';

function Note({ version: { id, label, note } }: { version: NumberedVersion }) {
  const [typed, setTyped] = useState<string>();
  const save = useAction(async (text: string) => {
    await changeCatalogue(call('catalogue.note', { version: id, note: text }));
    setTyped((latest) => (latest === text ? undefined : latest));
  });
  function submit(event?: SubmitEvent) {
    event?.preventDefault();
    if (typed !== undefined) save.mutate(typed);
  }
  return (
    <form onSubmit={submit}>
      <Input
        aria-label={`Note on ${label}`}
        placeholder="Add a note"
        title={note}
        maxLength={MAX_NOTE_LENGTH}
        value={typed ?? note}
        onChange={setTyped}
        onBlur={() => submit()}
      />
    </form>
  );
}

function Revert({ row, version }: { row: ToolRow; version: NumberedVersion }) {
  const edit = editToward(row.definition, version.definition, version.edit?.hidden);
  const isExact = version.server.id === row.state.server.id;
  const revert = useAction(async () => {
    await saveToolEdit(row, edit);
    showDone(
      isExact
        ? `Reverted ${row.name} to ${version.label}.`
        : `${row.name} has the words of ${version.label} again, on the server's present schema.`,
    );
  });
  if (!row.agent || isSameJson(edit, row.edit)) return null;
  return (
    <Button
      variant="quiet"
      icon={Undo2}
      aria-label={`Revert to ${version.label}`}
      busy={revert.isPending}
      onClick={() => revert.mutate()}
    >
      Revert
    </Button>
  );
}

function Traces({ version: { traces, traceCount } }: { version: NumberedVersion }) {
  if (traceCount === 0) return <p className="absent">Used in no trace</p>;
  return (
    <Fold summary={`Used in ${plural(traceCount, 'trace')}`}>
      <Paged items={traces} pageSize={8}>
        {(link) => (
          <button
            key={link.traceId}
            type="button"
            className="text-button truncate"
            onClick={() => showStep(link)}
          >
            {link.title}
          </button>
        )}
      </Paged>
      {traceCount > traces.length && (
        <p className="absent">These are the latest {traces.length}.</p>
      )}
    </Fold>
  );
}

interface VersionCardProps {
  row: ToolRow;
  version: NumberedVersion;
  previous: NumberedVersion | undefined;
  /** The server's version that an edit lies over. */
  base: NumberedVersion | undefined;
  isShown: boolean;
}

export function VersionCard({ row, version, previous, base, isShown }: VersionCardProps) {
  const { id, label, edit, definition, firstSeenAt } = version;
  const isBreaking = useMemo(
    () =>
      previous && schemaChanges(previous.definition, definition).some(({ breaking }) => breaking),
    [previous, definition],
  );
  const when = { startedAt: null, addedAt: firstSeenAt };
  return (
    <article className="version-card" aria-label={label} aria-current={isShown}>
      <button type="button" className="version-head row" onClick={() => compareVersions(null, id)}>
        <b className="numeric">{label}</b>
        <span className="muted truncate">{edit ? `Edit of ${base?.label}` : 'Server'}</span>
        {row.agent && id === row.state.version && <Badge tone="success">In use</Badge>}
        {edit?.hidden && <Badge>Hidden</Badge>}
        {isBreaking && <Badge tone="warning">Breaking</Badge>}
        <span className="spacer" />
        <time className="faint" title={`First seen ${fullTime(when)}`}>
          {shortTime(when)}
        </time>
      </button>
      <Note version={version} />
      <div className="version-foot">
        <Traces version={version} />
        <Revert row={row} version={version} />
      </div>
    </article>
  );
}
