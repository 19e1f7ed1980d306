export type CountTokens = (text: string) => number;

export const TOKEN_COUNT_NOTE = "Counted with OpenAI's o200k_base. Other models count differently.";

/** The vocabulary is 2 MB, so it loads on first use. */
export async function loadTokenCounter(): Promise<CountTokens> {
  const { countTokens } = await import('gpt-tokenizer/encoding/o200k_base');
  // A description may hold `<|endoftext|>`, which is then only text.
  return (text) => countTokens(text, { disallowedSpecial: new Set() });
}
