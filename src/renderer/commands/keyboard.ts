import { COMMAND_IDS, COMMANDS, type CommandId } from './catalogue.ts';
import { chordOf, chordsOf } from './chords.ts';
import { applies, runCommand } from './registry.ts';

const FIELD = 'input, textarea, select, [contenteditable], .monaco-editor, [role=combobox]';
const DIALOG = 'dialog, [role=dialog], [role=alertdialog]';
const PRESSED_BY_SPACE = `button, summary, [role=button], [role=tab], [role=treeitem],
  [role=option], [role=checkbox], [role=switch], [role=radio]`;
/** Marks controls that leave every key to the shortcuts. */
const LEAVES_KEYS = '[data-shortcuts]';

const isFunctionKey = (chord: string) => /F\d+$/.test(chord);
const hasModifier = (chord: string) => /^(Mod|Alt)\+/.test(chord);
/** These are taken before the focused control sees them: Monaco and buttons have uses for them. */
const comesFirst = (chord: string) => chord === 'Space' || isFunctionKey(chord);

/** A page can open with the focus in one, as the home page does after a delete. */
const isEmptyField = (target: Element) =>
  (target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement) &&
  target.value === '' &&
  !target.closest('.monaco-editor');

// `:focus-visible` cannot tell this: it starts to match as soon as any key goes down.
let focusCameByTab = false;

function isForCommand(event: KeyboardEvent, chord: string, id: CommandId): boolean {
  if (event.defaultPrevented || event.isComposing) return false;
  const target = event.target instanceof Element ? event.target : document.body;
  if (isFunctionKey(chord) || hasModifier(chord)) {
    if (COMMANDS[id].yieldsToFields && target.closest(FIELD) && !isEmptyField(target)) return false;
    return document.querySelector(DIALOG) === null;
  }
  if (target.closest(LEAVES_KEYS)) return true;
  if (target.closest(`${FIELD}, ${DIALOG}, [role=menu]`)) return false;
  return !(chord === 'Space' && focusCameByTab && target.closest(PRESSED_BY_SPACE));
}

function onKey(event: KeyboardEvent, isCapturing: boolean): void {
  // Autofill sends key events that have no key.
  if (!event.key) return;
  const chord = chordOf(event);
  if (comesFirst(chord) !== isCapturing) return;
  const id = COMMAND_IDS.find((each) => chordsOf(each).includes(chord) && applies(each));
  if (id === undefined || !isForCommand(event, chord, id)) return;
  event.preventDefault();
  if (isCapturing) event.stopPropagation();
  const mayRepeat = !isCapturing && !hasModifier(chord);
  if (event.type === 'keydown' && (mayRepeat || !event.repeat)) runCommand(id);
}

/**
 * Single keys stay quiet in a field, editor, menu or dialog, and yield to a control that handles
 * the key itself. Chords and function keys also work while typing. A key with no command that
 * applies is left to the browser.
 */
export function followKeyboard(): void {
  addEventListener('pointerdown', () => (focusCameByTab = false), true);
  addEventListener('keydown', ({ key }) => (focusCameByTab ||= key === 'Tab'), true);
  addEventListener('keydown', (event) => onKey(event, true), true);
  addEventListener('keydown', (event) => onKey(event, false));
  // Some browsers press a button when Space comes up, whatever became of its going down.
  addEventListener('keyup', (event) => event.key === ' ' && onKey(event, true), true);
}
