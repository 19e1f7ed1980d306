import { z } from 'zod';

/** They reach their server on its command line, which Windows holds to 32,767 characters. */
export const MAX_FIXED_TOOLS_LENGTH = 25_000;

export type Language = 'python' | 'script';

export function languageOf(path: string): Language | undefined {
  if (path.endsWith('.py')) return 'python';
  return /\.([cm]?[jt]s|[jt]sx)$/.test(path) ? 'script' : undefined;
}

export const WRONG_ENDING = 'name a .py, .ts, .js, .mts, .mjs, .cts, .cjs, .tsx or .jsx file';

const pathSchema = z.string().refine((path) => languageOf(path) !== undefined, WRONG_ENDING);

export const toolFileSchema = z.union([
  pathSchema,
  z.strictObject({
    path: pathSchema,
    python: z
      .string()
      .min(1)
      .optional()
      .describe('The interpreter. By default a nearby virtual environment, else the PATH.'),
    env: z.record(z.string(), z.string()).optional(),
  }),
]);

const fixedToolSchema = z.strictObject({
  name: z.string().min(1),
  description: z.string().optional(),
  parameters: z.record(z.string(), z.unknown()).optional().describe('A JSON Schema.'),
  result: z.unknown().describe('What every call returns: a text, or any other JSON value.'),
  isError: z.boolean().optional(),
});

export const fixedToolsSchema = z.array(fixedToolSchema).superRefine((tools, context) => {
  if (JSON.stringify(tools).length > MAX_FIXED_TOOLS_LENGTH) {
    const limit = MAX_FIXED_TOOLS_LENGTH.toLocaleString('en-US');
    const message = `keep them under ${limit} characters in all, or move some to a tool file`;
    context.addIssue({ code: 'custom', message });
    return;
  }
  for (const [index, { name }] of tools.entries()) {
    if (tools.findIndex((tool) => tool.name === name) < index) {
      context.addIssue({ code: 'custom', path: [index, 'name'], message: 'it is given twice' });
    }
  }
});

export type ToolFile = z.infer<typeof toolFileSchema>;
export type ToolFileSettings = Exclude<ToolFile, string>;
export type FixedTool = z.infer<typeof fixedToolSchema>;

export const settingsOfFile = (file: ToolFile): ToolFileSettings =>
  typeof file === 'string' ? { path: file } : file;

/** A file with no settings of its own is written as its path alone. */
export const shortestForm = (file: ToolFileSettings): ToolFile =>
  file.python === undefined && file.env === undefined ? file.path : file;

/** Leaves a bare path as it is. */
export function mapFileVariables(
  files: ToolFile[] | undefined,
  change: (env: ToolFileSettings['env']) => ToolFileSettings['env'],
): ToolFile[] | undefined {
  return files?.map((file) =>
    typeof file === 'string' ? file : { ...file, env: change(file.env) },
  );
}
