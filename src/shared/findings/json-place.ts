import { findNodeAtLocation, parseTree, type Node } from 'jsonc-parser';
import type { Violation } from '../trace/tool.ts';
import type { Place } from './evidence.ts';

function treeOf(text: string): Node | undefined {
  try {
    return parseTree(text);
  } catch {
    // Nested too deeply for the parser's stack.
    return undefined;
  }
}

/** Where a value stands in a JSON text, with its key. For a missing one, where its parent does. */
export function placeInJson(text: string, path: Violation['path']): Place | undefined {
  const tree = treeOf(text);
  for (let depth = path.length; tree && depth >= 0; depth--) {
    const node = findNodeAtLocation(tree, path.slice(0, depth));
    const shown = node?.parent?.type === 'property' ? node.parent : node;
    if (shown) return { start: shown.offset, end: shown.offset + shown.length };
  }
  return undefined;
}
