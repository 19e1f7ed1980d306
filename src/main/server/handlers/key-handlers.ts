import type { KEY_CALLS } from '../../../shared/api/key-calls.ts';
import type { HandlersOf, Services } from '../services.ts';

export function keyHandlers({ variables }: Services): HandlersOf<typeof KEY_CALLS> {
  return {
    'keys.status': async ({ name }) => variables.sourceOf(name),
    'keys.list': async () => ({ folder: variables.keys.folder, keys: variables.kept() }),
    'keys.remember': async ({ name, value }) => variables.remember(name, value),
    'keys.forget': async ({ name }) => variables.keys.forget(name),
  };
}
