import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../ui/button.tsx';
import './pager.css';

interface PagerProps {
  /** Counted from 0. */
  page: number;
  pages: number;
  onChange: (page: number) => void;
  /** Says what is on show. */
  children: ReactNode;
}

export function Pager({ page, pages, onChange, children }: PagerProps) {
  const to = (target: number) => ({
    disabled: target === page || target < 0 || target >= pages,
    onClick: () => onChange(target),
  });
  return (
    <div className="pager">
      <IconButton icon={ChevronFirst} label="First page" {...to(0)} />
      <IconButton icon={ChevronLeft} label="Previous page" {...to(page - 1)} />
      <output className="muted numeric">{children}</output>
      <IconButton icon={ChevronRight} label="Next page" {...to(page + 1)} />
      <IconButton icon={ChevronLast} label="Last page" {...to(pages - 1)} />
    </div>
  );
}
