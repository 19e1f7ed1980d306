import type { SUGGESTION_CALLS } from '../../../shared/api/suggestion-calls.ts';
import { taskOf } from '../../../shared/suggestion/task.ts';
import { Masker } from '../../secrets/masker.ts';
import { loadBaseline } from '../../suggestions/load-baseline.ts';
import { Suggester } from '../../suggestions/suggester.ts';
import { Suggestions } from '../../suggestions/suggestions.ts';
import type { HandlersOf, Services } from '../services.ts';

export function suggestionHandlers(services: Services): HandlersOf<typeof SUGGESTION_CALLS> {
  const { variables } = services;
  const suggestions = new Suggestions();
  services.onClose(() => suggestions.close());
  return {
    async 'suggestions.baseline'({ suitePath }) {
      const { plan, secrets } = await loadBaseline(suitePath, variables);
      return new Masker(secrets).value(plan);
    },
    async 'suggestions.start'({ suitePath, writer, ...settings }) {
      const { plan, secrets } = await loadBaseline(suitePath, variables);
      const suggester = new Suggester(taskOf(plan, settings), writer, variables, secrets);
      return suggestions.start(suitePath, suggester);
    },
    'suggestions.get': async ({ suitePath }) => suggestions.get(suitePath),
    'suggestions.running': async () => suggestions.runningSuites(),
    'suggestions.cancel': ({ suitePath }) => suggestions.cancel(suitePath),
    'suggestions.dismiss': ({ suitePath }) => suggestions.dismiss(suitePath),
  };
}
