import { useMemo } from 'react';
import { wordChanges } from '../../shared/compare/word-changes.ts';
import './word-diff.css';

const TAGS = { same: 'span', removed: 'del', added: 'ins' } as const;

/** One text, with removed words struck out and added words underlined. */
export function WordDiff({ before, after }: { before: string; after: string }) {
  const changes = useMemo(() => wordChanges(before, after), [before, after]);
  return (
    <span className="word-diff">
      {changes.map(({ kind, text }, index) => {
        const Tag = TAGS[kind];
        return <Tag key={index}>{text}</Tag>;
      })}
    </span>
  );
}
