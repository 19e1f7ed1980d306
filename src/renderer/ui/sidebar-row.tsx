import type { ReactNode } from 'react';
import './sidebar-row.css';

interface SidebarRowProps {
  icon?: ReactNode;
  title: string;
  /** Shown on hover, in place of the title. */
  hint?: string | undefined;
  mono?: boolean;
  /** At the end of the title's line. */
  marks?: ReactNode;
  /** The second line. */
  details?: ReactNode;
  isOpen: boolean;
  onOpen: () => void;
  /** Any further lines. */
  children?: ReactNode;
}

/** A row of any page's list. It goes in an `li`. */
export function SidebarRow(props: SidebarRowProps) {
  const { icon, title, hint = title, mono, marks, details, isOpen, onOpen, children } = props;
  return (
    <button type="button" className="sidebar-row" aria-current={isOpen} onClick={onOpen}>
      {icon && <span className="sidebar-row-icon">{icon}</span>}
      <span className="sidebar-row-lines">
        <span className="row">
          <span className={`sidebar-row-title truncate spacer${mono ? ' mono' : ''}`} title={hint}>
            {title}
          </span>
          {marks}
        </span>
        {details && (
          <span className="sidebar-row-details row numeric">
            {typeof details === 'string' ? <span className="truncate">{details}</span> : details}
          </span>
        )}
        {children}
      </span>
    </button>
  );
}

/** Takes the room that a row's other details leave, and hides when too little would be read. */
export function SpareDetail({ text }: { text: string | null }) {
  return (
    <span className="spare-detail">{text && <span className="truncate"> · {text}</span>}</span>
  );
}
