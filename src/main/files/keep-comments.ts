import {
  createScanner,
  findNodeAtLocation,
  modify,
  parseTree,
  visit,
  type Edit,
  type Node,
} from 'jsonc-parser';

const endOf = ({ offset, length }: Node) => offset + length;
const lineStart = (text: string, offset: number) => text.lastIndexOf('\n', offset - 1) + 1;
const indentAt = (text: string, offset: number) =>
  /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? '';
const breakAt = (text: string, offset: number) =>
  (text.includes('\r\n') ? '\r\n' : '\n') + indentAt(text, offset);

function commaAfter(text: string, node: Node | undefined): number | undefined {
  if (!node) return undefined;
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

/** The comments inside a node, each ready to stand on a line of its own before `place`. */
function commentsIn(text: string, node: Node, place: number): string {
  let comments = '';
  visit(text, {
    onComment(offset, length) {
      if (offset < node.offset || offset >= endOf(node)) return;
      comments += text.slice(offset, offset + length) + breakAt(text, place);
    },
  });
  return comments;
}

function removal(text: string, property: Node): Edit[] {
  const siblings = property.parent?.children ?? [];
  const own = commaAfter(text, property);
  const comma = own ?? commaAfter(text, siblings[siblings.indexOf(property) - 1]);
  const adjoins = comma === endOf(property);
  let [start, end] = [property.offset, endOf(property) + (adjoins ? 1 : 0)];
  const content = commentsIn(text, property, start);
  const [rest = '', lineEnd] = /^[ \t]*(\r?\n)?/.exec(text.slice(end)) ?? [];
  const startsLine = lineStart(text, start) + indentAt(text, start).length === start;
  const edits = comma === undefined || adjoins ? [] : [{ offset: comma, length: 1, content: '' }];
  if (lineEnd && startsLine && !content) [start, end] = [lineStart(text, start), end + rest.length];
  else if (!lineEnd && own !== undefined) end += rest.length;
  const kept = lineEnd ? content.trimEnd() : content;
  return [...edits, { offset: start, length: end - start, content: kept }];
}

/**
 * Stands in for jsonc-parser's `modify`, which drops the comments around a removed property and
 * inside a replaced value, and moves one that ends an object's last line.
 */
export const modifyKeepingComments: typeof modify = (text, path, value, options) => {
  const tree = parseTree(text);
  const parent = tree && findNodeAtLocation(tree, path.slice(0, -1));
  const last = parent?.type === 'object' ? parent.children?.at(-1) : undefined;
  if (!parent || !last) return modify(text, path, value, options);

  const { insertSpaces = true, tabSize = 2 } = options.formattingOptions ?? {};
  const isOneLine = !text.slice(parent.offset, endOf(parent)).includes('\n');
  const written = (place: number) =>
    JSON.stringify(value, null, isOneLine ? 0 : insertSpaces ? tabSize : '\t').replaceAll(
      '\n',
      breakAt(text, place),
    );

  const node = findNodeAtLocation(parent, path.slice(-1));
  if (node?.parent) {
    if (value === undefined) return removal(text, node.parent);
    const { offset } = node.parent;
    return [
      { offset, length: 0, content: commentsIn(text, node, offset) },
      { offset: node.offset, length: node.length, content: written(offset) },
    ];
  }
  if (value === undefined) return [];

  const filledTo = text.slice(0, endOf(parent) - 1).trimEnd().length;
  const between =
    (commaAfter(text, last) === undefined ? ',' : '') + text.slice(endOf(last), filledTo);
  const gap = isOneLine ? ' ' : breakAt(text, last.offset);
  const content = `${between}${gap}${JSON.stringify(path.at(-1))}: ${written(last.offset)}`;
  return [{ offset: endOf(last), length: filledTo - endOf(last), content }];
};
