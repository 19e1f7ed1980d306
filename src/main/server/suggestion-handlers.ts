import type { SUGGESTION_CALLS } from '../../shared/api/suggestion-calls.ts';
import type { HandlersOf, Services } from './services.ts';

export function suggestionHandlers(_services: Services): HandlersOf<typeof SUGGESTION_CALLS> {
  return {};
}
