import { InputError } from '../../shared/errors.ts';

/** The environment, and the keys that were pasted into the app. Those are never written down. */
export class Variables {
  readonly #remembered = new Map<string, string>();

  remember(name: string, value: string): void {
    this.#remembered.set(name, value);
  }

  sourceOf(name: string): 'memory' | 'environment' | 'missing' {
    if (this.#remembered.has(name)) return 'memory';
    return this.get(name) === undefined ? 'missing' : 'environment';
  }

  get(name: string): string | undefined {
    const inherited = Object.hasOwn(process.env, name) ? process.env[name] : undefined;
    return this.#remembered.get(name) ?? (inherited || undefined);
  }

  apiKey(name: string | undefined): string | undefined {
    if (!name) return undefined;
    // The likeliest slip is the key itself in this field, which an error must not repeat.
    if (!/^[A-Za-z_]\w*$/.test(name)) {
      throw new InputError(
        'apiKeyEnv must be the name of an environment variable, such as OPENAI_API_KEY, not the key itself.',
      );
    }
    const key = this.get(name)?.trim();
    if (!key) {
      throw new InputError(
        `The model's key is missing: ${name} is not set. Set it, paste the key on the Agents page, or remove apiKeyEnv if the server needs no key.`,
      );
    }
    return key;
  }
}
