import type { SchemaChange } from '../../shared/catalogue/schema-changes.ts';
import { Paged } from '../content/fold.tsx';
import { Badge } from '../ui/display.tsx';

export function ChangeList({ changes }: { changes: readonly SchemaChange[] }) {
  if (changes.length === 0) return null;
  return (
    <div className="stack">
      <Paged items={changes} pageSize={5}>
        {({ place, message, breaking }, index) => (
          <p key={index} className="schema-change">
            <Badge tone={breaking ? 'warning' : 'neutral'}>
              {breaking ? 'Breaking' : 'Compatible'}
            </Badge>
            <span>
              {place && <code>{place}</code>} {message}
            </span>
          </p>
        )}
      </Paged>
    </div>
  );
}
