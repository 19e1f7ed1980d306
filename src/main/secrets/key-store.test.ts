import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { isOwnerOnly } from '../testing/platform.ts';
import { bytesUnder, scratchFolder } from '../testing/scratch.ts';
import { KeyStore } from './key-store.ts';
import { systemKeychain, type Keychain } from './keychain.ts';
import { Variables } from './variables.ts';

const WINDOWS_MAX_BYTES = 2560;

/** Stands in for the system's, with Windows' limit. `room` is how many entries it takes. */
function smallKeychain() {
  const state = { entries: new Map<string, string>(), locked: false, room: Infinity };
  const open = () => {
    if (state.locked) throw new Error('it is locked');
    return state.entries;
  };
  const keychain: Keychain = {
    maxCharacters: WINDOWS_MAX_BYTES / 4,
    read: (account) => open().get(account) ?? null,
    write(account, text) {
      const fits = Buffer.byteLength(text, 'utf16le') <= WINDOWS_MAX_BYTES && text.isWellFormed();
      if (!fits || open().size >= state.room) throw new Error('it does not fit');
      open().set(account, text);
    },
    remove: (account) => void open().delete(account),
  };
  return { keychain, state };
}

test("tests are kept from the developer's keychain", () => {
  expect(systemKeychain()).toBeNull();
});

test('a long value goes to the keychain in parts, for this data folder alone', () => {
  const { keychain, state } = smallKeychain();
  const home = scratchFolder();
  const keys = new KeyStore(home, keychain);
  const long = `planted${'🔑'.repeat(3000)}`;
  expect(keys.set('TOKEN', long)).toBe('keychain');
  expect(bytesUnder(home).includes('planted')).toBe(false);

  const other = new KeyStore(scratchFolder(), keychain);
  expect(other.get('TOKEN')).toBeUndefined();
  other.set('TOKEN', 'other');
  other.forget('TOKEN');
  expect(keys.get('TOKEN')).toBe(long);

  new KeyStore(home, keychain).set('TOKEN', 'short');
  expect([keys.get('TOKEN'), ...state.entries.values()]).toEqual(['short', 'short']);
  keys.forget('TOKEN');
  expect([keys.get('TOKEN'), keys.list(), state.entries.size]).toEqual([undefined, [], 0]);
});

test('what the keychain does not take goes to an owner-only file', () => {
  const { keychain, state } = smallKeychain();
  const keys = new KeyStore(scratchFolder(), keychain);
  state.room = 1;
  expect(keys.set('__proto__', 'x'.repeat(1000))).toBe('file');
  expect([keys.get('__proto__'), state.entries.size]).toEqual(['x'.repeat(1000), 0]);
  const file = join(keys.folder, readdirSync(keys.folder)[0]!);
  expect([keys.folder, file].map(isOwnerOnly)).toEqual([true, true]);

  writeFileSync(file, '{"name": "__pro');
  expect([keys.get('__proto__'), keys.list()]).toEqual([undefined, []]);
});

test('a locked keychain is named, and loses nothing', () => {
  const { keychain, state } = smallKeychain();
  const keys = new KeyStore(scratchFolder(), keychain);
  keys.set('KEY', 'kept');
  state.locked = true;
  expect(keys.get('ANOTHER')).toBeUndefined();
  expect(() => keys.get('KEY')).toThrow(
    "Cannot read KEY from the system's keychain (it is locked)",
  );
  expect(() => keys.forget('KEY')).toThrow('Cannot remove KEY');
  state.locked = false;
  expect(keys.get('KEY')).toBe('kept');
});

test('the environment comes before a kept key, and a sign-in is no variable', () => {
  const variables = new Variables();
  variables.remember('KEPT_KEY', 'kept');
  variables.keys.set('sign-in to a server', 'token');
  expect([new Variables().get('KEPT_KEY'), variables.sourceOf('KEPT_KEY')]).toEqual([
    'kept',
    'file',
  ]);
  expect(variables.get('sign-in to a server')).toBeUndefined();

  vi.stubEnv('KEPT_KEY', 'exported');
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(variables.get('KEPT_KEY')).toBe('exported');
  expect(variables.kept()).toEqual([{ name: 'KEPT_KEY', place: 'file', overridden: true }]);
});
