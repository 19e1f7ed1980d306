const wordsOf = (text: string) => text.toLowerCase().split(/\s+/).filter(Boolean);

interface Named {
  title: string;
  /** Found by a search too, but after every title that matches. */
  detail?: string | undefined;
}

/** Lower is better. Null when a word of the search is missing. */
function rankOf({ title, detail = '' }: Named, search: string): number | null {
  const words = wordsOf(search);
  const [name, all] = [title.toLowerCase(), `${title} ${detail}`.toLowerCase()];
  if (!words.every((word) => all.includes(word))) return null;
  if (name === words.join(' ')) return 0;
  if (name.startsWith(words.join(' '))) return 1;
  return words.every((word) => name.includes(word)) ? 2 : 3;
}

/** The entries that have every word of the search, best first. */
export function bestMatches<Entry extends Named>(entries: readonly Entry[], search: string) {
  return entries
    .flatMap((entry) => {
      const rank = rankOf(entry, search);
      return rank === null ? [] : { entry, rank };
    })
    .toSorted((a, b) => a.rank - b.rank)
    .map(({ entry }) => entry);
}
