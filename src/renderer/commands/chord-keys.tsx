import type { CommandId } from './catalogue.ts';
import { chordLabel, chordsOf } from './chords.ts';

export function ChordKeys({ id }: { id: CommandId }) {
  return chordsOf(id).map((chord) => <kbd key={chord}>{chordLabel(chord)}</kbd>);
}
