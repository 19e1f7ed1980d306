import type { FormatId } from '../agent/agent.ts';
import { placeOfMatch, type Place } from './evidence.ts';

/** Quotes may be escaped, since the text is often inside a JSON string. */
const QUOTE = String.raw`\\{0,3}["']`;
const key = (name: string) => String.raw`${QUOTE}${name}${QUOTE}\s{0,9}:`;

interface Marker {
  what: string;
  pattern: RegExp;
  /** Chat templates use these in every format. The rest mean something only in the text formats. */
  everywhere?: true;
}

// `Action:` and `Observation:` alone start too many honest lines, in minutes and weather reports.
const MARKERS: readonly Marker[] = [
  {
    what: 'an action',
    pattern: /Action[*_]{0,2}:[^]{1,200}?Action[ _]Input[*_]{0,2}:[^\n]{0,200}/i,
  },
  {
    what: 'an action object',
    pattern: new RegExp(
      [
        `${key('action')}[^]{1,200}?${key('action_input')}[^\\n]{0,200}`,
        `${key('action_input')}[^]{1,400}?${key('action')}[^\\n]{0,100}`,
        String.raw`${key('action')}\s{0,9}${QUOTE}Final Answer${QUOTE}`,
      ].join('|'),
    ),
  },
  { what: 'a final answer', pattern: /(?:Final Answer|FINAL ANSWER)[*_]{0,2}:[^\n]{0,200}/ },
  {
    what: 'a final answer',
    pattern: /final(?<=(?:^|\\n)[ \t>#*_-]{0,8}final)[ _]answer[*_]{0,2}:[^\n]{0,200}/im,
  },
  {
    what: 'a tool call',
    pattern: /(?:<tool_call>|\[TOOL_CALLS\]|<\|python_tag\|>|<function=\w)[^\n]{0,200}/,
    everywhere: true,
  },
  {
    what: 'the edge of a turn',
    pattern: /<\|(?:im_start|im_end|start_header_id|eot_id)\|>|<\/tool_response>|<start_of_turn>/,
    everywhere: true,
  },
];

export interface Imitation {
  what: string;
  place: Place;
  /** Whether the marker means something in the format that the model was using. */
  isOwn: boolean;
}

/** The first text in a tool's result that a model could take for its own words. */
export function findImitation(text: string, format: FormatId | undefined): Imitation | undefined {
  const isTextFormat = format !== undefined && format !== 'tools';
  return MARKERS.flatMap(({ what, pattern, everywhere = false }) => {
    const found = pattern.exec(text);
    return found ? [{ what, place: placeOfMatch(found), isOwn: everywhere || isTextFormat }] : [];
  }).toSorted((a, b) => Number(b.isOwn) - Number(a.isOwn) || a.place.start - b.place.start)[0];
}
