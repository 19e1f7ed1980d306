import type { Remarks } from '../../shared/trace/remarks.ts';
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

/** For an exported page, where nothing can be changed. */
export function RemarksView({ note, tags }: Remarks) {
  return (
    <>
      <Tags tags={tags} />
      {note !== undefined && (
        <div className="trace-note">
          <p>{note}</p>
        </div>
      )}
    </>
  );
}
