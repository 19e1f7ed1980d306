import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { jsonOrNothing } from '../../shared/json.ts';

const launchSchema = z.object({
  /** To import and show. */
  files: z.array(z.string()),
  /** The `loopscope` command imports its files itself, and names them and the trace to show. */
  imported: z.array(z.string()),
  traceId: z.string().nullable(),
});

/** What one start of the app asks for. */
export type Launch = z.infer<typeof launchSchema>;

/** Linux desktops pass a file as a URL. */
function pathOf(argument: string, cwd: string): string {
  try {
    return fileURLToPath(argument);
  } catch {
    return resolve(cwd, argument);
  }
}

/** Unless the app is packaged, its own folder is among the arguments. */
export function readLaunch(args: readonly string[], cwd: string, appFolder: string): Launch {
  const valuesOf = (flag: string) =>
    args.flatMap((word) => (word.startsWith(flag) ? word.slice(flag.length) : []));
  return {
    files: args
      .filter((word) => word !== '' && !word.startsWith('-'))
      .map((word) => pathOf(word, cwd))
      .filter((path) => path !== appFolder),
    imported: valuesOf('--imported=').map((word) => resolve(cwd, word)),
    traceId: valuesOf('--trace-id=')[0] ?? null,
  };
}

/** A second instance hands this over, since Chromium reorders and extends the arguments. */
export const packLaunch = (launch: Launch): string[] => [JSON.stringify(launch)];

export function unpackLaunch(data: unknown): Launch | undefined {
  return launchSchema.safeParse(Array.isArray(data) && jsonOrNothing(String(data[0]))).data;
}
