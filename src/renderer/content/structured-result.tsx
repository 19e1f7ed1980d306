import { useMemo } from 'react';
import { jsonOrNothing } from '../../shared/json.ts';
import { textOf } from '../../shared/trace/message.ts';
import type { ToolResult } from '../../shared/trace/tool.ts';
import { Fold } from './fold.tsx';
import { JsonTree } from './json-tree.tsx';

/** A shorter text reads well as it is, and a longer one opens in the editor. */
const TREE_LENGTH = { least: 120, most: 200_000 };
/** Parsing would round it. */
const LONG_NUMBER = /[:,[]\s*-?(?:\d\.?){16}/;

function jsonIn(text: string): unknown {
  const isFit = text.length >= TREE_LENGTH.least && text.length <= TREE_LENGTH.most;
  return isFit && /^\s*[[{]/.test(text) && !LONG_NUMBER.test(text)
    ? jsonOrNothing(text)
    : undefined;
}

/** The JSON in the text of a result that has no structured form. */
export function useJsonInText({ structured, content }: ToolResult): unknown {
  return useMemo(
    () => (structured === undefined ? jsonIn(textOf(content)) : undefined),
    [structured, content],
  );
}

export function StructuredResult({ result }: { result: ToolResult }) {
  const read = useJsonInText(result);
  const value = read ?? result.structured;
  if (value === undefined) return null;
  return (
    <Fold summary={read ? 'Read as JSON' : 'Structured result'} defaultOpen>
      <div className="well">
        <JsonTree value={value} />
      </div>
    </Fold>
  );
}
