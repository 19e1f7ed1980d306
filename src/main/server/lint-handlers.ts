import type { LINT_CALLS } from '../../shared/api/lint-calls.ts';
import type { HandlersOf, Services } from './services.ts';

export function lintHandlers(_services: Services): HandlersOf<typeof LINT_CALLS> {
  return {};
}
