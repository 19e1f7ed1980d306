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

interface ResultTree {
  value: unknown;
  isFromText: boolean;
}

/** The result's structured form, or else the JSON that its text holds. */
export function useResultTree(result: ToolResult | undefined): ResultTree | undefined {
  return useMemo(() => {
    if (!result) return undefined;
    const isFromText = result.structured === undefined;
    const value = isFromText ? jsonIn(textOf(result.content)) : result.structured;
    return value === undefined ? undefined : { value, isFromText };
  }, [result]);
}

export function StructuredResult({ tree }: { tree: ResultTree | undefined }) {
  if (!tree) return null;
  return (
    <Fold summary={tree.isFromText ? 'Read as JSON' : 'Structured result'} defaultOpen>
      <div className="well">
        <JsonTree value={tree.value} />
      </div>
    </Fold>
  );
}
