import { lazy, Suspense, useState, type ReactNode } from 'react';
import { ErrorBoundary } from 'react-error-boundary';
import { LoadFailed, Loading } from '../ui/display.tsx';
import type { CodeEditorProps, DiffEditorProps, HeightProps } from './monaco-views.tsx';
import './editor.css';

const loadViews = () => import('./monaco-views.tsx');
const CodeView = lazy(async () => ({ default: (await loadViews()).CodeView }));
const DiffView = lazy(async () => ({ default: (await loadViews()).DiffView }));

interface Sizing {
  /** Takes the height of its text, between these bounds, and not that of its parent. */
  grow?: { minPx: number; maxPx: number };
}

function EditorFrame({ grow, children }: Sizing & { children: (props: HeightProps) => ReactNode }) {
  const [contentPx, setContentPx] = useState(0);
  const height = grow && Math.min(grow.maxPx, Math.max(grow.minPx, contentPx));
  return (
    <div className="editor-frame" style={grow && { flex: 'none', height }}>
      <ErrorBoundary FallbackComponent={LoadFailed}>
        <Suspense fallback={<Loading />}>
          {children(grow ? { onHeight: setContentPx } : {})}
        </Suspense>
      </ErrorBoundary>
    </div>
  );
}

/** Fills its parent. Read-only without `onChange`. */
export function CodeEditor({ grow, ...props }: CodeEditorProps & Sizing) {
  return <EditorFrame grow={grow}>{(height) => <CodeView {...props} {...height} />}</EditorFrame>;
}

/** Fills its parent. Always read-only. */
export function DiffEditor({ grow, ...props }: DiffEditorProps & Sizing) {
  return <EditorFrame grow={grow}>{(height) => <DiffView {...props} {...height} />}</EditorFrame>;
}
