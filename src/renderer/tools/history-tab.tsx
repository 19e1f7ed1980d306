import { ArrowRight } from 'lucide-react';
import { useMemo } from 'react';
import { schemaChanges } from '../../shared/catalogue/schema-changes.ts';
import { definitionFile } from '../../shared/catalogue/take-home.ts';
import { clip } from '../../shared/text.ts';
import { codeOf } from '../../shared/tool-files/implementation.ts';
import { Paged } from '../content/fold.tsx';
import { DiffEditor } from '../editor/editor.tsx';
import { useRemembered } from '../inspector/preferences.ts';
import { Pending } from '../ui/display.tsx';
import { Select } from '../ui/fields.tsx';
import { Segmented } from '../ui/tabs.tsx';
import { useVersions } from './catalogue-queries.ts';
import { ChangeList } from './change-list.tsx';
import {
  compareVersions,
  numbered,
  predecessorOf,
  useComparison,
  wordsOf,
  type NumberedVersion,
} from './comparison.ts';
import type { ToolRow } from './tool-rows.ts';
import { VersionCard } from './version-card.tsx';
import './history-tab.css';

const NOTE_LENGTH = 30;

interface ComparisonProps {
  versions: readonly NumberedVersion[];
  from: NumberedVersion;
  to: NumberedVersion;
}

function Comparison({ versions, from, to }: ComparisonProps) {
  const view = useRemembered('version-diff', [
    { value: 'words', label: 'Words' },
    ...(codeOf(to.definition) ? [{ value: 'source', label: 'Source' } as const] : []),
    { value: 'json', label: 'JSON' },
  ]);
  const changes = useMemo(() => schemaChanges(from.definition, to.definition), [from, to]);
  function textOf(version: NumberedVersion): string {
    if (view.value === 'source') return codeOf(version.definition);
    return view.value === 'words'
      ? wordsOf(version)
      : definitionFile(version.definition).text.trimEnd();
  }
  const choices = versions.toReversed().map(({ id, label, edit, note }) => ({
    value: id,
    label: `${label} · ${clip(note, NOTE_LENGTH) || (edit ? 'edit' : 'server')}`,
  }));
  return (
    <section className="version-diff stack" aria-label="Comparison">
      <div className="row">
        <Select
          aria-label="Compare"
          choices={choices}
          value={from.id}
          onChange={(id) => compareVersions(id, to.id)}
        />
        <ArrowRight className="faint" aria-hidden />
        <Select
          aria-label="With"
          choices={choices}
          value={to.id}
          onChange={(id) => compareVersions(from.id, id)}
        />
        <span className="spacer" />
        <Segmented label="Diff view" {...view} />
      </div>
      <ChangeList changes={changes} />
      {versions.length === 1 && (
        <p className="absent">
          This is the only version so far. Each edit, and each change on the server, adds one.
        </p>
      )}
      {from !== to && view.value === 'words' && textOf(from) === textOf(to) && (
        <p className="absent">
          The words are the same. The{' '}
          {codeOf(from.definition) === codeOf(to.definition) ? 'JSON' : 'Source'} view shows the
          rest.
        </p>
      )}
      <div className="edit-box">
        <DiffEditor
          original={textOf(from)}
          modified={textOf(to)}
          label="Versions"
          prose={view.value === 'words'}
          sideBySide
        />
      </div>
    </section>
  );
}

export function HistoryTab({ row }: { row: ToolRow }) {
  const { data, error } = useVersions(row);
  const versions = useMemo(() => numbered(data ?? []), [data]);
  const chosen = useComparison();
  const byId = (id: string | null) => versions.find((version) => version.id === id);
  const inUse = byId(row.state.version);
  // A first version has nothing to be compared with.
  const to = byId(chosen.to) ?? (inUse && predecessorOf(versions, inUse) ? inUse : versions.at(-1));
  if (!to) return <Pending error={error} />;
  const from = byId(chosen.from) ?? predecessorOf(versions, to) ?? to;
  return (
    <div className="tool-history">
      <section className="version-list stack" aria-label="Versions">
        <Paged items={versions.toReversed()}>
          {(version) => (
            <VersionCard
              key={version.id}
              row={row}
              version={version}
              previous={predecessorOf(versions, version)}
              base={byId(version.server.id)}
              isShown={version === to}
            />
          )}
        </Paged>
      </section>
      <Comparison versions={versions} from={from} to={to} />
    </div>
  );
}
