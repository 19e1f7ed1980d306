import { join } from 'node:path';
import type { ServerSettings } from '../../../shared/agent/agent.ts';
import { entryPath, installPath } from '../../install-paths.ts';
import type { Quirk } from './odd-entry.ts';

export function fixturePath(name: string): string {
  return join(import.meta.dirname, name);
}

function nodeServer(script: string, ...args: string[]): ServerSettings {
  return { command: process.execPath, args: [script, ...args] };
}

function officialEntry(name: string): string {
  return installPath('node_modules', '@modelcontextprotocol', name, 'dist', 'index.js');
}

export const exampleServer = nodeServer(entryPath('cli'), 'example-server');
export const everythingServer = nodeServer(officialEntry('server-everything'), 'stdio');

export function filesystemServer(folder: string): ServerSettings {
  return nodeServer(officialEntry('server-filesystem'), folder);
}

/** The example's tools, in the modern era only. A late one waits for `initialize` to start. */
export function modernOnlyServer(start: 'prompt' | 'late' = 'prompt'): ServerSettings {
  return nodeServer(fixturePath('modern-entry.ts'), start);
}

/** A legacy-only server whose tools misbehave, and which has these quirks besides. */
export function oddServer(...quirks: Quirk[]): ServerSettings {
  return nodeServer(fixturePath('odd-entry.ts'), ...quirks);
}
