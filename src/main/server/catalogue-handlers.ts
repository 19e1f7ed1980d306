import type { CATALOGUE_CALLS } from '../../shared/api/catalogue-calls.ts';
import type { HandlersOf, Services } from './services.ts';

export function catalogueHandlers(_services: Services): HandlersOf<typeof CATALOGUE_CALLS> {
  return {};
}
