import type { AddCommand } from './define-command.ts';

export function addTestCommand(_command: AddCommand): void {}
