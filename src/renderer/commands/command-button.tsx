import type { ComponentProps } from 'react';
import { IconButton } from '../ui/button.tsx';
import { COMMANDS, type CommandId } from './catalogue.ts';
import { shortcutOf } from './chords.ts';
import { runCommand, useApplies } from './registry.ts';

type Look = Pick<ComponentProps<typeof IconButton>, 'icon' | 'variant'>;

/** Takes its label and its key from the catalogue, and is disabled while it does not apply. */
export function CommandButton({ id, ...look }: Look & { id: CommandId }) {
  return (
    <IconButton
      {...look}
      label={COMMANDS[id].title}
      shortcut={shortcutOf(id)}
      disabled={!useApplies(id)}
      onClick={() => runCommand(id)}
    />
  );
}
