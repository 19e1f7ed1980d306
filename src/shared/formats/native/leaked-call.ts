import { warning } from '../notes.ts';
import type { Range } from '../values/read-value.ts';

export const LEAKED_CALL = warning(
  'leaked-call',
  "The reply's text looks like a tool call that the server did not recognise. It was kept as text and not run.",
);

/** How model families mark a call for the server's parser. */
const CALL_MARKERS = [
  /<\/?(?:\w{1,20}:)?(?:tool_calls?|tool_use|function_calls?|toolcall)[\s>]/i,
  /<function[= ]|<invoke name=/,
  /<[|｜]{1,2}(?:python_tag|tool[_▁]calls?|tool[_▁]call[_▁]|start_action|action_start|DSML)/i,
  /\[TOOL_(?:CALLS|REQUEST)\]|\bfunctools\[|<start_function_call>/,
  /\bto=functions\.|```tool_(?:code|call)/,
  /["'](?:name|tool|tool_name|function|action)["']\s{0,9}:\s{0,9}["'][\w.-]{1,128}["']\s{0,9},\s{0,40}["'](?:arguments|action_input)["']\s{0,9}:/,
];

/** Shapes that are calls only when they name a tool that was offered. */
const NAMING_SHAPES = [
  /["'](?:name|tool|tool_name|function|action|recipient_name)["']\s{0,9}:\s{0,9}["'](?:functions\.)?([\w.-]{1,128})["']/g,
  /^[ \t[`]{0,8}(?:functions\.)?([\w.-]{1,128})[ \t]?(?:\((?:\w{1,64} ?=|["'{)])|\r?\n?\{\s{0,9}["'}])/gm,
  /^[ *#]{0,8}Action[*:]{1,3}[ *`]{0,4}([\w.-]{1,128})/gm,
  /<([\w.-]{1,128})>/g,
];

/** Where a reply's text looks like a tool call that the server failed to recognise. */
export function findLeakedCall(text: string, toolNames: readonly string[]): Range | undefined {
  const names = new Set<string | undefined>(toolNames);
  const found =
    CALL_MARKERS.map((marker) => marker.exec(text)).find(Boolean) ??
    NAMING_SHAPES.flatMap((shape) => [...text.matchAll(shape)]).find(([, name]) => names.has(name));
  return found && { start: found.index, end: found.index + found[0].length };
}
