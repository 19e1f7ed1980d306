import type { ReactNode } from 'react';
import './page-header.css';

interface PageHeaderProps {
  title: string;
  /** Shown on hover, in place of the title. */
  hint?: string;
  /** The second line. */
  details: ReactNode;
  /** The page's actions. */
  children?: ReactNode;
}

export function PageHeader({ title, hint = title, details, children }: PageHeaderProps) {
  return (
    <header className="page-header row">
      <div className="page-title">
        <h1 className="truncate" title={hint}>
          {title}
        </h1>
        <div className="row muted">
          {typeof details === 'string' ? <span>{details}</span> : details}
        </div>
      </div>
      <div className="page-actions row">{children}</div>
    </header>
  );
}
