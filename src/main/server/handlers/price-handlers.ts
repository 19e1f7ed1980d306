import type { PRICE_CALLS } from '../../../shared/api/compare-calls.ts';
import { takeTurns } from '../../../shared/in-turn.ts';
import { priceFilePath, readUserPrices, saveUserPrices } from '../../prices/price-file.ts';
import type { HandlersOf, Services } from '../services.ts';

export function priceHandlers({ home }: Services): HandlersOf<typeof PRICE_CALLS> {
  const path = priceFilePath(home);
  const inTurn = takeTurns();
  return {
    'prices.list': async () => ({ path, ...(await readUserPrices(path)) }),
    'prices.save': ({ overrides }) => inTurn(() => saveUserPrices(path, overrides)),
  };
}
