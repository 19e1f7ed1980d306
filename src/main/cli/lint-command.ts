import type { AddCommand } from './define-command.ts';

export function addLintCommand(_command: AddCommand): void {}
