import type { ReactNode } from 'react';
import { bySeverity, type Note } from '../../shared/trace/decision.ts';
import { Callout, SEVERITY_TONES } from '../ui/display.tsx';
import './experiments.css';

interface CaveatsProps {
  notes: readonly Note[];
  /** A control that removes a note's cause. */
  fixFor?: (note: Note) => ReactNode;
}

/** The gravest first. */
export function Caveats({ notes, fixFor }: CaveatsProps) {
  if (notes.length === 0) return null;
  return (
    <ul className="caveats stack" aria-label="Caveats">
      {notes.toSorted(bySeverity).map((note) => (
        <li key={note.message}>
          <Callout tone={SEVERITY_TONES[note.severity]}>
            <p>{note.message}</p>
            {fixFor?.(note)}
          </Callout>
        </li>
      ))}
    </ul>
  );
}
