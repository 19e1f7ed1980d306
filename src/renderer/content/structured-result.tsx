import { Fold } from './fold.tsx';
import { JsonTree } from './json-tree.tsx';

export function StructuredResult({ value }: { value: unknown }) {
  if (value === undefined) return null;
  return (
    <Fold summary="Structured result" defaultOpen>
      <div className="well">
        <JsonTree value={value} />
      </div>
    </Fold>
  );
}
