import { diffWordsWithSpace } from 'diff';

export interface WordChange {
  kind: 'same' | 'removed' | 'added';
  text: string;
}

/** The search takes the square of this. Past it, the text counts as replaced whole. */
const MAX_CHANGED_WORDS = 1500;

/** Word by word. A rewritten phrase is one removal and one addition, spaces included. */
export function wordChanges(before: string, after: string): WordChange[] {
  const pieces = diffWordsWithSpace(before, after, { maxEditLength: MAX_CHANGED_WORDS }) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  const changes: WordChange[] = [];
  let open = { removed: '', added: '' };
  function close(): void {
    for (const kind of ['removed', 'added'] as const) {
      if (open[kind]) changes.push({ kind, text: open[kind] });
    }
    open = { removed: '', added: '' };
  }
  pieces.forEach(({ value, added, removed }, index) => {
    const isGap = /^[ \t]+$/.test(value) && index > 0 && index < pieces.length - 1;
    if (added || removed || isGap) {
      if (!added) open.removed += value;
      if (!removed) open.added += value;
      return;
    }
    close();
    changes.push({ kind: 'same', text: value });
  });
  close();
  return changes;
}
