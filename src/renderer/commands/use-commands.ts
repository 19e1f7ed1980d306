import { useEffect, useEffectEvent } from 'react';
import { isCommandId, type CommandId } from './catalogue.ts';
import { bind } from './registry.ts';

/** A command with no function does not apply, so `id: canDoIt && doIt` says when it does. */
export type Actions = Partial<Record<CommandId, (() => unknown) | false | null>>;

/** Gives commands of the catalogue their actions, for as long as the component is mounted. */
export function useCommands(actions: Actions): void {
  const run = useEffectEvent((id: CommandId) => {
    const action = actions[id];
    if (action) action();
  });
  const applying = Object.entries(actions)
    .flatMap(([id, action]) => (action ? id : []))
    .join(' ');
  useEffect(
    () => bind({ ids: applying.split(' ').filter(isCommandId), run: (id) => run(id) }),
    [applying],
  );
}
