import { useQuery } from '@tanstack/react-query';
import { MAX_BREAKPOINTS, type Breakpoint } from '../../shared/debug/breakpoint.ts';
import { takeTurns } from '../../shared/in-turn.ts';
import { call } from '../data/client.ts';
import { queryClient } from '../data/core-source.ts';

const KEY = ['breakpoints'];
const inTurn = takeTurns();

const read = () => inTurn(() => call('breakpoints.get', {}));

/** Another window can change them, so they are read again on each mount and focus. */
export function useBreakpoints() {
  return useQuery({ queryKey: KEY, queryFn: read, staleTime: 0 });
}

export async function saveBreakpoints(breakpoints: Breakpoint[]): Promise<void> {
  await inTurn(() => call('breakpoints.set', { breakpoints }));
  queryClient.setQueryData(KEY, breakpoints);
}

const isAt = (wanted: Breakpoint) => (each: Breakpoint) =>
  each.on === wanted.on && each.tool?.trim() === wanted.tool && !each.arguments?.trim();

export function isSet(breakpoints: readonly Breakpoint[], wanted: Breakpoint): boolean {
  return breakpoints.filter(isAt(wanted)).some(({ enabled }) => enabled);
}

/** Returns whether it is now set. */
export async function toggleBreakpoint(wanted: Breakpoint): Promise<boolean> {
  const breakpoints = await read();
  const wasSet = isSet(breakpoints, wanted);
  const others = breakpoints.filter((each) => !isAt(wanted)(each));
  if (!wasSet && others.length >= MAX_BREAKPOINTS) {
    throw new Error(`There can be at most ${MAX_BREAKPOINTS} breakpoints. Remove one first.`);
  }
  await saveBreakpoints(wasSet ? others : [...others, wanted]);
  return !wasSet;
}
