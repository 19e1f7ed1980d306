import type { COMPARE_CALLS } from '../../shared/api/compare-calls.ts';
import type { Difference } from '../../shared/compare/comparison.ts';
import { narrowTexts } from '../../shared/compare/narrow-texts.ts';
import { InputError } from '../../shared/errors.ts';
import { SPLIT_EVENT_TYPES, splitTokens } from '../../shared/tokens/split-tokens.ts';
import { compareTraces, diffTraces } from '../compare/diff-traces.ts';
import { createTokenCounter } from '../compare/token-counter.ts';
import { priceFilePath, readUserPrices } from '../prices/price-file.ts';
import { traceCost } from '../prices/trace-cost.ts';
import type { HandlersOf } from '../server/services.ts';
import type { AnalysisServices } from './analyses.ts';

const CHANGE_TEXT_LENGTH = 800;

function narrowed(change: Difference): Difference {
  const texts = narrowTexts(change, CHANGE_TEXT_LENGTH);
  const isCut = texts.before !== change.before || texts.after !== change.after;
  return isCut ? { ...change, ...texts, isCut } : change;
}

export function compareHandlers({
  home,
  store,
}: AnalysisServices): HandlersOf<typeof COMPARE_CALLS> {
  const path = priceFilePath(home);
  const count = createTokenCounter();
  return {
    async 'traces.diff'(ids) {
      const diff = await diffTraces(store, ids, await readUserPrices(path));
      return { ...diff, changes: diff.changes.map(narrowed), setup: diff.setup.map(narrowed) };
    },
    async 'traces.diffTexts'({ index, ...ids }) {
      const { changes, setup } = await compareTraces(store, ids);
      const change = [...changes, ...setup][index];
      if (!change) throw new InputError('These runs no longer differ there.');
      return { before: change.before, after: change.after };
    },
    'traces.tokens': async ({ id }) =>
      splitTokens(await store.events(id, { types: SPLIT_EVENT_TYPES }), count),
    'traces.cost': async ({ id }) =>
      (await store.find(id)) &&
      traceCost(store, id, await store.steps(id), await readUserPrices(path)),
  };
}
