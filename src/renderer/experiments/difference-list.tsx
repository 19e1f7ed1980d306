import { ArrowRight } from 'lucide-react';
import { WordDiff } from '../edits/word-diff.tsx';
import type { Difference } from './differences.ts';

export function DifferenceList({ differences }: { differences: readonly Difference[] }) {
  return (
    <dl className="difference-list">
      {differences.map(({ tool, field, before, after, isProse }, index) => (
        <div key={index} data-prose={isProse}>
          <dt>
            {tool !== undefined && <code>{tool} </code>}
            {field}
          </dt>
          <dd>
            {isProse ? (
              <WordDiff before={before} after={after} />
            ) : (
              <>
                <span className="muted">{before}</span>
                <ArrowRight aria-label="becomes" />
                <span>{after}</span>
              </>
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}
