import { useMemo } from 'react';
import { TOKEN_COUNT_NOTE } from '../../shared/agent/token-count.ts';
import { plural } from '../../shared/text.ts';
import { useTokenCounter } from '../data/use-token-counter.ts';
import { Badge } from '../ui/display.tsx';

/** The tokens in `after`, and how many more or fewer that is than in `before`. */
export function TokenChange({ before, after }: { before: string; after: string }) {
  const count = useTokenCounter();
  const from = useMemo(() => count?.(before), [count, before]);
  const to = useMemo(() => count?.(after), [count, after]);
  if (from === undefined || to === undefined) return null;
  return (
    <span className="token-change row numeric" title={TOKEN_COUNT_NOTE}>
      {plural(to, 'token')} for the tool
      {to !== from && (
        <Badge tone="accent">
          {to > from ? '+' : '−'}
          {Math.abs(to - from).toLocaleString('en-US')}
        </Badge>
      )}
    </span>
  );
}
