import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Edits, ToolEdit } from '../agent/agent.ts';
import { applyEdit } from '../agent/apply-edit.ts';
import type { ToolDefinition } from '../trace/tool.ts';

const MAX_STEM_LENGTH = 80;

export interface TextFile {
  fileName: string;
  text: string;
}

const jsonText = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;

/** A server chooses the name, which must not become a path, an option or a second header. */
const stemOf = (name: string) =>
  name
    .replace(/[^\w-]+/g, '_')
    .replace(/^-/, '_')
    .slice(0, MAX_STEM_LENGTH);

/** What `--edits FILE` and an agent's `edits` take. */
export function editsFile(name: string, edits: Edits): TextFile {
  return { fileName: `${stemOf(name)}.edits.json`, text: jsonText(edits) };
}

export function definitionFile(definition: ToolDefinition): TextFile {
  return { fileName: `${stemOf(definition.name)}.json`, text: jsonText(definition) };
}

/** Applies to `definitionFile`. Null when the edit changes no text, as one that only hides. */
export function patchFile(definition: ToolDefinition, edit: ToolEdit): TextFile | null {
  const { fileName, text: before } = definitionFile(definition);
  const after = jsonText(applyEdit(definition, edit));
  if (before === after) return null;
  const text = createTwoFilesPatch(
    `a/${fileName}`,
    `b/${fileName}`,
    before,
    after,
    undefined,
    undefined,
    {
      context: 3,
      headerOptions: FILE_HEADERS_ONLY,
    },
  );
  return { fileName: `${stemOf(definition.name)}.patch`, text };
}
