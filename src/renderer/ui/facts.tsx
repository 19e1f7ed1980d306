import type { ReactNode } from 'react';
import { CopyButton } from './button.tsx';
import './facts.css';

/** Names and values in two columns. A value that is null or undefined is left out. */
export function Facts({ facts }: { facts: readonly (readonly [string, ReactNode])[] }) {
  return (
    <dl className="facts">
      {facts
        .filter(([, value]) => value !== null && value !== undefined)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd className="copyable">
              {value}
              <CopyButton floating="corner" label="Copy this value" hint={`Copy: ${name}`} />
            </dd>
          </div>
        ))}
    </dl>
  );
}

/** A strip of figures. Null is a figure that is not known. */
export function Measures({
  measures,
}: {
  measures: readonly (readonly [string, string | null])[];
}) {
  return (
    <dl className="measures">
      {measures.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            {value ?? (
              <span className="faint" title="Not known">
                –
              </span>
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}
