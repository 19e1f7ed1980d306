import { both, type Both } from '../../shared/compare/comparison.ts';
import { headlineOf } from '../../shared/compare/wording.ts';
import { diffTraces } from '../compare/diff-traces.ts';
import { dataFolder } from '../data-folder.ts';
import { priceFilePath, readUserPrices } from '../prices/price-file.ts';
import { diffText } from './text/diff-text.ts';
import { withProgress } from './progress.ts';
import { print, printable, printJson, tell } from './terminal.ts';
import { withStore } from './with-store.ts';

export interface DiffOptions {
  exitCode?: boolean;
  json?: boolean;
}

export function diff(prefixes: Both<string>, { exitCode, json }: DiffOptions): Promise<void> {
  return withStore(async (store) => {
    const ids = {
      before: (await store.getByPrefix(prefixes.before)).id,
      after: (await store.getByPrefix(prefixes.after)).id,
    };
    const prices = await readUserPrices(priceFilePath(dataFolder()));
    if (prices.problem) tell(printable(`loopscope: costs are left blank. ${prices.problem}`));
    const found = await withProgress('Comparing', () => diffTraces(store, ids, prices));
    const { same, before, after } = found;
    const row = found.rows[found.divergence ?? -1];
    const [changes, setup] = [found.changes, found.setup].map((list) =>
      list.map(({ row: _row, ...change }) => change),
    );
    const divergence = row
      ? both((side) => row[side] && { step: row[side].step, call: row[side].call })
      : null;
    if (json)
      printJson({ same, summary: headlineOf(found), changes, divergence, setup, before, after });
    else print(diffText(found));
    if (exitCode && !same) process.exitCode = 1;
  });
}
