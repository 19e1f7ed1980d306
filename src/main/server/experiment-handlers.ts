import type { EXPERIMENT_CALLS } from '../../shared/api/experiment-calls.ts';
import type { HandlersOf, Services } from './services.ts';

export function experimentHandlers(_services: Services): HandlersOf<typeof EXPERIMENT_CALLS> {
  return {};
}
