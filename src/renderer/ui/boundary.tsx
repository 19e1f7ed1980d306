import type { ReactNode } from 'react';
import { ErrorBoundary } from 'react-error-boundary';
import { LoadFailed } from './display.tsx';

/** Keeps a fault in one pane from blanking the others. A new `resetKey` tries the pane again. */
export function Boundary({ resetKey, children }: { resetKey?: unknown; children: ReactNode }) {
  return (
    <ErrorBoundary FallbackComponent={LoadFailed} resetKeys={[resetKey]}>
      {children}
    </ErrorBoundary>
  );
}
