import type { AddCommand } from './define-command.ts';
import type { DiffOptions } from './diff.ts';

export function addDiffCommand(command: AddCommand): void {
  command(
    'diff <before> <after>',
    'compare two traces: what went in, and what came out',
    'diff 3fa8 9c1e --exit-code',
  )
    .option('--exit-code', 'exit with 1 when the runs differ')
    .option('--json', 'print {same, changes}, with whole texts')
    .action(async (before: string, after: string, options: DiffOptions) => {
      const { diff } = await import('./diff.ts');
      await diff({ before, after }, options);
    });
}
