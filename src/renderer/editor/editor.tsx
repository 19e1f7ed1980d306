import { lazy, Suspense, type ReactNode } from 'react';
import { ErrorBoundary } from 'react-error-boundary';
import { LoadFailed, Loading } from '../ui/display.tsx';
import type { CodeEditorProps, DiffEditorProps } from './monaco-views.tsx';
import './editor.css';

const loadViews = () => import('./monaco-views.tsx');
const CodeView = lazy(async () => ({ default: (await loadViews()).CodeView }));
const DiffView = lazy(async () => ({ default: (await loadViews()).DiffView }));

function EditorFrame({ children }: { children: ReactNode }) {
  return (
    <div className="editor-frame">
      <ErrorBoundary FallbackComponent={LoadFailed}>
        <Suspense fallback={<Loading />}>{children}</Suspense>
      </ErrorBoundary>
    </div>
  );
}

/** Fills its parent. Read-only without `onChange`. */
export function CodeEditor(props: CodeEditorProps) {
  return (
    <EditorFrame>
      <CodeView {...props} />
    </EditorFrame>
  );
}

/** Fills its parent. Always read-only. */
export function DiffEditor(props: DiffEditorProps) {
  return (
    <EditorFrame>
      <DiffView {...props} />
    </EditorFrame>
  );
}
