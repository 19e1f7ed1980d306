import { create } from 'zustand';
import { COMMAND_IDS, type CommandId } from './catalogue.ts';

interface Binding {
  ids: readonly CommandId[];
  run(id: CommandId): void;
}

/** Subscribe to it to learn when `applies` may have changed. */
export const useBindings = create<{ bindings: readonly Binding[] }>(() => ({ bindings: [] }));

/** Returns the function that takes the binding away. The latest binding of a command wins. */
export function bind(binding: Binding): () => void {
  useBindings.setState(({ bindings }) => ({ bindings: [...bindings, binding] }));
  return () =>
    useBindings.setState(({ bindings }) => ({
      bindings: bindings.filter((other) => other !== binding),
    }));
}

const bindingOf = (id: CommandId) =>
  useBindings.getState().bindings.findLast(({ ids }) => ids.includes(id));

export const applies = (id: CommandId): boolean => bindingOf(id) !== undefined;

export const applicableCommands = (): CommandId[] => COMMAND_IDS.filter(applies);

export const useApplies = (id: CommandId): boolean => useBindings(() => applies(id));

/** Returns false, and does nothing, if the command does not apply now. */
export function runCommand(id: CommandId): boolean {
  const binding = bindingOf(id);
  binding?.run(id);
  return binding !== undefined;
}
