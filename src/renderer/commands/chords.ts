import { COMMANDS, type CommandId } from './catalogue.ts';

const IS_MAC = navigator.userAgent.includes('Mac');

const KEY_NAMES: Partial<Record<string, string>> = {
  ArrowLeft: '←',
  ArrowRight: '→',
  ArrowUp: '↑',
  ArrowDown: '↓',
  Escape: 'Esc',
  ...(IS_MAC ? { Mod: '⌘', Shift: '⇧', Alt: '⌥' } : { Mod: 'Ctrl' }),
};

export type KeyPress = Pick<KeyboardEvent, 'key' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'>;

/** A key press as the catalogue writes it. */
export function chordOf({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyPress): string {
  const hasMod = ctrlKey || metaKey;
  const isCharacter = key.length === 1;
  // Which characters need Shift depends on the keyboard's layout.
  const hasShift = shiftKey && (hasMod || !isCharacter);
  const name = key === ' ' ? 'Space' : isCharacter ? key.toUpperCase() : key;
  return [hasMod && 'Mod', altKey && 'Alt', hasShift && 'Shift', name].filter(Boolean).join('+');
}

export function chordsOf(id: CommandId): readonly string[] {
  const { keys = [], macKeys = keys } = COMMANDS[id];
  return IS_MAC ? macKeys : keys;
}

export function chordLabel(chord: string): string {
  return chord
    .split('+')
    .map((name) => KEY_NAMES[name] ?? name)
    .join(IS_MAC ? '' : '+');
}

/** A command's first chord, as a tooltip shows it. */
export const shortcutOf = (id: CommandId): string | undefined => chordsOf(id).map(chordLabel)[0];
