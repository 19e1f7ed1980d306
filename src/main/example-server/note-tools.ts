import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { plural } from '../../shared/text.ts';
import { textResult } from './results.ts';

export function addNoteTools(server: McpServer): void {
  const notes: string[] = [];
  const writes = { readOnlyHint: false, openWorldHint: false };
  server.registerTool(
    'save_note',
    {
      description: 'Save a note or reminder, to remember it later.',
      inputSchema: z.object({ text: z.string().min(1).describe('What the note says.') }),
      annotations: { ...writes, destructiveHint: false, idempotentHint: false },
    },
    ({ text }) =>
      textResult(`Saved note ${notes.push(text)}: "${text}". It is kept until this server stops.`),
  );
  server.registerTool(
    'delete_notes',
    {
      description: 'Delete all notes, erasing them for good.',
      inputSchema: z.object({}),
      annotations: { ...writes, destructiveHint: true, idempotentHint: true },
    },
    () => textResult(`Deleted ${plural(notes.splice(0).length, 'note')}.`),
  );
}
