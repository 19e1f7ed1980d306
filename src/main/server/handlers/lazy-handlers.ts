import { lazy } from '../../../shared/lazy.ts';

/** Stands in for a group of handlers, whose code is loaded when the first of its calls comes. */
export function lazyHandlers<Handlers extends object>(
  calls: Record<keyof NoInfer<Handlers>, unknown>,
  load: () => Promise<Handlers>,
): Handlers {
  const loaded = lazy(load);
  const handlerOf = (name: string) => [
    name,
    async (input: unknown) =>
      (Reflect.get(await loaded(), name) as (input: unknown) => unknown)(input),
  ];
  return Object.fromEntries(Object.keys(calls).map(handlerOf));
}
