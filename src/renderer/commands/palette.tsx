import { Command } from 'cmdk';
import { Search } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { useRef, useState } from 'react';
import { ChordKeys } from './chord-keys.tsx';
import { usePaletteGroups, type Entry } from './palette-entries.ts';
import '../ui/dialog.css';
import './palette.css';

const MAX_SEARCH_LENGTH = 1000;

function Choices({ onChoose }: { onChoose: (entry: Entry) => void }) {
  const [text, setText] = useState('');
  const [highlighted, setHighlighted] = useState('');
  const { groups, isSearching } = usePaletteGroups(text.trim());
  const keys = groups.flatMap(({ entries }) => entries.map(({ key }) => key));
  return (
    <Command
      label="Search commands and places"
      shouldFilter={false}
      vimBindings={false}
      loop
      value={keys.includes(highlighted) ? highlighted : (keys[0] ?? '')}
      onValueChange={setHighlighted}
    >
      <div className="palette-search row">
        <Search aria-hidden />
        <Command.Input
          placeholder="Type a command, or find a trace, tool, agent or suite"
          maxLength={MAX_SEARCH_LENGTH}
          value={text}
          onValueChange={setText}
        />
        <kbd aria-hidden>Esc</kbd>
      </div>
      <Command.List label="Results">
        {groups.map(({ heading, entries }) => (
          <Command.Group key={heading} heading={heading}>
            {entries.map((entry) => (
              <Command.Item
                key={entry.key}
                className="row"
                value={entry.key}
                onSelect={() => onChoose(entry)}
              >
                <entry.icon aria-hidden />
                <span className="truncate spacer">{entry.title}</span>
                {entry.detail && <span className="palette-detail truncate">{entry.detail}</span>}
                {entry.command && <ChordKeys id={entry.command} />}
              </Command.Item>
            ))}
          </Command.Group>
        ))}
      </Command.List>
      {keys.length === 0 && (
        <output className="palette-empty">{isSearching ? 'Searching…' : 'Nothing matches.'}</output>
      )}
    </Command>
  );
}

export function Palette({ onClose }: { onClose: () => void }) {
  const [opener] = useState(document.activeElement);
  const chosen = useRef<Entry | null>(null);
  // An entry acts once the focus is back where it was, so that what it opens can take it.
  function act(event: Event) {
    event.preventDefault();
    if (opener instanceof HTMLElement) opener.focus();
    chosen.current?.run();
  }
  function choose(entry: Entry) {
    chosen.current = entry;
    onClose();
  }
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="dialog-scrim">
          <Dialog.Content
            className="dialog palette"
            aria-describedby={undefined}
            onCloseAutoFocus={act}
          >
            <Dialog.Title className="visually-hidden">Command palette</Dialog.Title>
            <Choices onChoose={choose} />
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
