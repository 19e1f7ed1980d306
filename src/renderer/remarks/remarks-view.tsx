import type { Remarks } from '../../shared/trace/remarks.ts';
import { CopyButton } from '../ui/button.tsx';
import './remarks.css';

export function Tags({ tags = [] }: Pick<Remarks, 'tags'>) {
  return (
    <span className="tags">
      {tags.map((tag) => (
        <span key={tag} className="tag" title={`Tag: ${tag}`}>
          <span className="truncate">{tag}</span>
        </span>
      ))}
    </span>
  );
}

export function Note({ note }: Pick<Remarks, 'note'>) {
  if (note === undefined) return null;
  return (
    <div className="trace-note copyable" role="note">
      <p>{note}</p>
      <CopyButton floating="corner" text={note} label="Copy this text" />
    </div>
  );
}

/** For an exported page, where nothing can be changed. */
export function RemarksView({ note, tags }: Remarks) {
  return (
    <>
      <Tags tags={tags} />
      <Note note={note} />
    </>
  );
}
