import type { ReactNode } from 'react';
import './form-part.css';

interface FormPartProps {
  title: string;
  hint: ReactNode;
  children: ReactNode;
}

/** One topic of a page of settings: its name on the left, and its controls on the right. */
export function FormPart({ title, hint, children }: FormPartProps) {
  return (
    <section className="form-part" aria-label={title}>
      <header>
        <h2>{title}</h2>
        <p className="field-hint">{hint}</p>
      </header>
      <div className="stack">{children}</div>
    </section>
  );
}
