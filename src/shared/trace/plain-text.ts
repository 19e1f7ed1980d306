const FENCE = /^ {0,3}(?:`{3,}|~{3,})[^`]*$/;
const RULE = /^ {0,3}[-=*_|:][-=*_|: ]{2,}$/;
const BLOCK_MARKS = /^(?: *>)* *(?:#{1,6} +|[-*+] +(?=\S))?/;
const CODE = /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/;
const ESCAPE = /\\([\\`*_{}[\]()#+.!|~<>-])/;
const LINK = /(?<!\w)!?\[([^[\]]*)\]\((?:[^()\s]|\([^()\s]*\))*(?: "[^"]*")?\)/g;
/** Never inside a word, so that `2*3*4` and `get_weather` stay whole. */
const EMPHASIS = /(?<![\p{L}\p{N}*_~])(\*{1,3}|_{1,3}|~~)(?![\s*_~])(.*?\S)\1(?![\p{L}\p{N}])/gu;
/** A private-use character, which holds the place of what must stay as it was written. */
const HELD = '\uE000';
const LITERAL = new RegExp(`${CODE.source}|${ESCAPE.source}|${HELD}`, 'g');

function withoutEmphasis(text: string): string {
  return text.replace(EMPHASIS, (whole, mark: string, inner: string) =>
    // More likely a name such as `__init__` than a bold word.
    mark === '__' && /^[a-z_]+$/.test(inner) ? whole : withoutEmphasis(inner),
  );
}

function plainLine(line: string): string {
  const literals: string[] = [];
  const held = line.replace(LITERAL, (whole, _ticks, code?: string, escaped?: string) => {
    literals.push(code ?? escaped ?? whole);
    return HELD;
  });
  const unlinked = held.replace(BLOCK_MARKS, '').replace(LINK, (whole, label: string) =>
    // Dropping a held place with the address would shift those after it.
    whole.slice(whole.indexOf('](')).includes(HELD) ? whole : label,
  );
  return withoutEmphasis(unlinked).replaceAll(HELD, () => literals.shift() ?? '');
}

/** A short Markdown text without its marks, for a label. Code and list numbers stay as written. */
export function plainText(markdown: string): string {
  let inCode = false;
  return markdown
    .split(/\r?\n/)
    .flatMap((line) => {
      if (FENCE.test(line)) {
        inCode = !inCode;
        return [];
      }
      if (inCode) return [line];
      return RULE.test(line) ? [] : [plainLine(line)];
    })
    .join('\n');
}
