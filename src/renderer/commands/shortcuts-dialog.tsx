import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Section } from '../ui/display.tsx';
import { COMMAND_GROUPS, COMMAND_IDS, COMMANDS } from './catalogue.ts';
import { ChordKeys } from './chord-keys.tsx';
import { chordLabel, chordsOf } from './chords.ts';
import './shortcuts-dialog.css';

const KEYED_GROUPS = COMMAND_GROUPS.map((group) => ({
  group,
  ids: COMMAND_IDS.filter((id) => COMMANDS[id].group === group && chordsOf(id).length > 0),
})).filter(({ ids }) => ids.length > 0);

export function ShortcutsDialog({ onClose }: { onClose: () => void }) {
  return (
    <Dialog
      title="Keyboard shortcuts"
      description={`Single keys stay quiet while you type in a field. Elsewhere, ${chordLabel('Mod+V')} imports a copied trace.`}
      size="wide"
      footer={<Button onClick={onClose}>Close</Button>}
      onClose={onClose}
    >
      <div className="shortcuts">
        {KEYED_GROUPS.map(({ group, ids }) => (
          <Section key={group} title={group}>
            <dl className="stack">
              {ids.map((id) => (
                <div key={id} className="row">
                  <dt className="spacer">{COMMANDS[id].title}</dt>
                  <dd className="row">
                    <ChordKeys id={id} />
                  </dd>
                </div>
              ))}
            </dl>
          </Section>
        ))}
      </div>
    </Dialog>
  );
}
