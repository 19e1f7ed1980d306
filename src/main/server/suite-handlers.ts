import type { SUITE_CALLS } from '../../shared/api/suite-calls.ts';
import type { HandlersOf, Services } from './services.ts';

export function suiteHandlers(_services: Services): HandlersOf<typeof SUITE_CALLS> {
  return {};
}
