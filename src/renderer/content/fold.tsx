import { ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import './fold.css';

interface FoldProps {
  summary: ReactNode;
  /** Shown beside the summary while folded. */
  preview?: string;
  /** Holds until the user chooses. */
  defaultOpen?: boolean;
  children: ReactNode;
}

export function Chevron({ open }: { open: boolean }) {
  return <ChevronRight className="chevron" data-open={open} aria-hidden />;
}

/** Its children are not mounted while it is folded, so they cost and load nothing. */
export function Fold({ summary, preview, defaultOpen = false, children }: FoldProps) {
  const [chosen, setChosen] = useState<boolean>();
  const open = chosen ?? defaultOpen;
  return (
    <div className="fold">
      <button
        type="button"
        className="fold-summary"
        aria-expanded={open}
        onClick={() => setChosen(!open)}
      >
        <Chevron open={open} />
        {summary}
        {!open && preview && <span className="fold-preview truncate">{preview}</span>}
      </button>
      {open && <div className="fold-body stack">{children}</div>}
    </div>
  );
}

export function TextButton({ onClick, children }: { onClick: () => void; children: ReactNode }) {
  return (
    <button type="button" className="text-button" onClick={onClick}>
      {children}
    </button>
  );
}

interface PagedProps<Item> {
  items: readonly Item[];
  pageSize?: number;
  children: (item: Item, index: number) => ReactNode;
}

/** Shows a list's first page, and twice as much each time it is asked. */
export function Paged<Item>({ items, pageSize = 50, children }: PagedProps<Item>) {
  const [limit, setLimit] = useState(pageSize);
  const left = items.length - limit;
  return (
    <>
      {items.slice(0, limit).map(children)}
      {left > 0 && (
        <TextButton onClick={() => setLimit(limit * 2)}>
          Show {Math.min(limit, left).toLocaleString('en-US')} more
          {left > limit && ` of ${left.toLocaleString('en-US')}`}
        </TextButton>
      )}
    </>
  );
}
