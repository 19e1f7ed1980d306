import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../shared/errors.ts';
import { describeIssues } from '../../shared/issues.ts';
import { isJsonObject } from '../../shared/json.ts';
import { MAX_PRICE_FILE_BYTES } from '../../shared/limits.ts';
import { clip } from '../../shared/text.ts';
import { ratesSchema, type Override } from '../../shared/tokens/cost.ts';
import { parseJsonText, rewriteJsonText } from '../files/json-text.ts';
import { readTextFile, writeTextFile } from '../files/text-file.ts';

const ANY_ADDRESS = '*';
const NEW_FILE = `// US dollars for a million tokens, by address ("${ANY_ADDRESS}" for any) and model.\n{}\n`;

export const priceFilePath = (home: string) => join(home, 'prices.json');

/** One spelling for each address. Null for a text that is no http or https address. */
export function plainAddress(address: string): string | null {
  const url = URL.parse(address.trim());
  if (!url || !/^https?:$/.test(url.protocol)) return null;
  return url.origin + url.pathname.replace(/\/+$/, '');
}

export const overrideKey = (model: string, address: string | null) =>
  JSON.stringify([model.trim().toLowerCase(), address && plainAddress(address)]);

function problemOf(overrides: readonly Override[]): string | undefined {
  const seen = new Set<string>();
  for (const { model, address } of overrides) {
    if (address !== null && plainAddress(address) === null)
      return `"${clip(address, 80)}" is not an http or https address`;
    const key = overrideKey(model, address);
    if (seen.has(key)) return `${model} has two prices at ${address ?? 'any address'}. Keep one`;
    seen.add(key);
  }
  return undefined;
}

function overridesIn(value: unknown, path: string): Override[] {
  const refuse = (cause: string) => new InputError(`${path} is not a valid price file: ${cause}.`);
  const shape = `{"${ANY_ADDRESS}": {"MODEL": {"input": 1, "output": 4}}}`;
  if (!isJsonObject(value)) throw refuse(`it should look like ${shape}`);
  const overrides = Object.entries(value).flatMap(([address, models]) => {
    const entries = isJsonObject(models) ? Object.entries(models) : null;
    if (!entries?.every(([model, rates]) => model.trim() && isJsonObject(rates)))
      throw refuse(`"${clip(address, 80)}" should be an address that holds models, as in ${shape}`);
    return entries.map(([model, given]) => {
      const rates = ratesSchema.safeParse(given);
      if (!rates.success) throw refuse(`${model}: ${describeIssues(rates.error)}`);
      return { model, address: address === ANY_ADDRESS ? null : address, rates: rates.data };
    });
  });
  const problem = problemOf(overrides);
  if (problem) throw refuse(problem);
  return overrides;
}

async function readPriceFile(path: string) {
  const written = existsSync(path) ? await readTextFile(path, MAX_PRICE_FILE_BYTES) : '';
  const text = written.trim() === '' ? NEW_FILE : written;
  const value = parseJsonText(text, path);
  return { text, value, overrides: overridesIn(value, path) };
}

export interface UserPrices {
  overrides: Override[];
  problem: string | null;
}

/** A broken file costs the user their prices, and nothing else. */
export async function readUserPrices(path: string): Promise<UserPrices> {
  try {
    return { overrides: (await readPriceFile(path)).overrides, problem: null };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { overrides: [], problem: error.message };
  }
}

/** Refuses to write over a file that it cannot read. */
export async function saveUserPrices(path: string, given: readonly Override[]): Promise<void> {
  const overrides = given.map((each) =>
    each.address === ANY_ADDRESS ? { ...each, address: null } : each,
  );
  const problem = problemOf(overrides);
  if (problem) throw new InputError(`${problem}.`);
  const { text, value } = await readPriceFile(path);
  const byAddress = [...Map.groupBy(overrides, ({ address }) => address ?? ANY_ADDRESS)].map(
    ([address, here]) => [
      address,
      Object.fromEntries(here.map(({ model, rates }) => [model, rates])),
    ],
  );
  const wanted = Object.fromEntries(byAddress);
  await writeTextFile(path, rewriteJsonText(text, value, wanted));
}
