const STOP_WORD = 'observation';
const WINDOW = 64;
const END_TOKEN =
  /(?:<\|(?:im_end|eot_id|eom_id|endoftext|end)\|>|<end_of_turn>|<｜end▁of▁sentence｜>)$/;
const LAST_LINE = /[\r\n][ \t*#_>-]{0,8}([A-Za-z]{1,10})$/;
/** On the input's own line, only what cannot be a word is taken for the stop word. */
const SAME_LINE = /Obs(?:e|er|erv|erva|ervat|ervati|ervatio)$/;

function startOfMatch(text: string, find: (tail: string) => number): number {
  const trimmed = text.trimEnd();
  const tail = trimmed.slice(-WINDOW);
  const at = find(tail);
  return at < 0 ? text.length : trimmed.length - tail.length + at;
}

/** Where a chat template's end token starts, if the text ends in one; else the text's length. */
export function endTokenAt(text: string): number {
  return startOfMatch(text, (tail) => tail.search(END_TOKEN));
}

/** The same for the first letters of "Observation", which a server with that stop word can leak. */
export function partialStopAt(text: string): number {
  return startOfMatch(text, (tail) => {
    const line = LAST_LINE.exec(tail);
    const word = line?.[1];
    const isStop =
      word && STOP_WORD.startsWith(word.toLowerCase()) && (word[0] === 'O' || word.length > 2);
    return line && isStop ? line.index : tail.search(SAME_LINE);
  });
}
