import type { Span } from '../../shared/trace/decision.ts';

export interface Segment {
  /** Null between spans. */
  role: Span['role'] | null;
  text: string;
}

/**
 * Cuts a reply at its spans; the pieces always join back into the text. An empty `broken` span
 * is kept, since it marks where something was expected. `complete` is false for an excerpt.
 */
export function segmentsOf(text: string, spans: readonly Span[], complete = true): Segment[] {
  const segments: Segment[] = [];
  let done = 0;
  const cutAt = (offset: number, role: Segment['role']) => {
    const piece = text.slice(done, Math.max(done, offset));
    if (piece !== '' || role === 'broken') segments.push({ role, text: piece });
    done += piece.length;
  };
  for (const { role, start, end } of spans) {
    if (!complete && start >= text.length) break;
    cutAt(start, null);
    cutAt(end, role);
  }
  cutAt(text.length, null);
  return segments;
}
