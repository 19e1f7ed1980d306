import type { ReactNode } from 'react';
import type { Note } from '../../shared/trace/decision.ts';
import { Callout, SEVERITY_TONES } from '../ui/display.tsx';
import './experiments.css';

const SEVERITY_ORDER = { error: 0, warning: 1, info: 2 };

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
      {notes
        .toSorted((a, b) => SEVERITY_ORDER[a.severity] - SEVERITY_ORDER[b.severity])
        .map((note) => (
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
