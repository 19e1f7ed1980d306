import type { Severity } from '../../shared/trace/decision.ts';
import { editor, MarkerSeverity } from './monaco.ts';

export interface Marker {
  severity: Severity;
  message: string;
  /** UTF-16 offsets. Without it, the marker covers the whole text. */
  range?: { start: number; end: number };
}

const SEVERITIES = {
  error: MarkerSeverity.Error,
  warning: MarkerSeverity.Warning,
  info: MarkerSeverity.Info,
};

export function showMarkers(model: editor.ITextModel, markers: readonly Marker[]): void {
  const placed = markers.map(({ severity, message, range }) => {
    const start = model.getPositionAt(range?.start ?? 0);
    const end = model.getPositionAt(range?.end ?? model.getValueLength());
    return {
      severity: SEVERITIES[severity],
      message,
      startLineNumber: start.lineNumber,
      startColumn: start.column,
      endLineNumber: end.lineNumber,
      endColumn: end.column,
    };
  });
  editor.setModelMarkers(model, 'loopscope', placed);
}
