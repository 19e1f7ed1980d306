import { useEffect, useEffectEvent } from 'react';

/** Actions by key: `Space`, a lower-case letter, or an `event.key` such as `ArrowUp` or `?`. */
export type KeyBindings = Partial<Record<string, () => void>>;

const TAKES_ALL_KEYS = `input, textarea, select, [contenteditable], .monaco-editor, dialog,
  [role=dialog], [role=alertdialog], [role=menu], [role=combobox]`;
const PRESSED_BY_SPACE = `button, summary, [role=button], [role=tab], [role=treeitem],
  [role=option], [role=checkbox], [role=switch], [role=radio]`;
/** Marks controls that leave every key to the shortcuts. */
const LEAVES_KEYS = '[data-shortcuts]';

// `:focus-visible` cannot tell this: it starts to match as soon as any key goes down.
let focusCameByTab = false;
addEventListener('pointerdown', () => (focusCameByTab = false), true);
addEventListener('keydown', ({ key }) => (focusCameByTab ||= key === 'Tab'), true);

function keyOf({ key }: KeyboardEvent): string {
  if (key === ' ') return 'Space';
  return key.length === 1 ? key.toLowerCase() : key;
}

function isShortcut(event: KeyboardEvent): boolean {
  const { target, defaultPrevented, ctrlKey, metaKey, altKey, isComposing } = event;
  if (defaultPrevented || ctrlKey || metaKey || altKey || isComposing) return false;
  if (!(target instanceof Element) || target.closest(LEAVES_KEYS)) return true;
  if (target.closest(TAKES_ALL_KEYS)) return false;
  return !(event.key === ' ' && focusCameByTab && target.closest(PRESSED_BY_SPACE));
}

/**
 * Binds keys for the whole page. They stay quiet in a field, editor, menu or dialog, and yield to
 * a control that handles the key itself. Space is taken from a control that was merely clicked.
 */
export function useKeys(bindings: KeyBindings): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const key = keyOf(event);
    const action = bindings[key];
    if (!action || !isShortcut(event)) return;
    event.preventDefault();
    if (key === 'Space') event.stopPropagation();
    if (event.type === 'keydown' && !(key === 'Space' && event.repeat)) action();
  });

  useEffect(() => {
    const listeners = new AbortController();
    const { signal } = listeners;
    const onSpace = (event: KeyboardEvent) => event.key === ' ' && onKey(event);
    addEventListener('keydown', (event) => event.key !== ' ' && onKey(event), { signal });
    addEventListener('keydown', onSpace, { signal, capture: true });
    // Some browsers press a button when Space comes up, whatever became of its going down.
    addEventListener('keyup', onSpace, { signal, capture: true });
    return () => listeners.abort();
  }, []);
}
