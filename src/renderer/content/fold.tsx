import { ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Pager } from './pager.tsx';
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

/** More than this would slow the page, so from here on a list moves and no longer grows. */
const MOST_SHOWN = 200;

const whole = (count: number) => count.toLocaleString('en-US');

/** Shows a list's first page, and twice as much each time it is asked. */
export function Paged<Item>({ items, pageSize = 50, children }: PagedProps<Item>) {
  const [limit, setLimit] = useState(pageSize);
  const [page, setPage] = useState(0);
  const left = items.length - limit;
  const pages = limit < MOST_SHOWN ? 1 : Math.ceil(items.length / limit);
  const shownPage = Math.max(0, Math.min(page, pages - 1));
  const start = shownPage * limit;
  const end = Math.min(start + limit, items.length);
  return (
    <>
      {items.slice(start, end).map((item, index) => children(item, start + index))}
      {pages > 1 && (
        <Pager page={shownPage} pages={pages} onChange={setPage}>
          {whole(start + 1)} to {whole(end)} of {whole(items.length)}
        </Pager>
      )}
      {pages === 1 && left > 0 && (
        <TextButton onClick={() => setLimit(limit * 2)}>
          Show {whole(Math.min(limit, left))} more
          {left > limit && ` of ${whole(left)}`}
        </TextButton>
      )}
    </>
  );
}
