import type { AddCommand } from './define-command.ts';

export function addSuggestCommand(_command: AddCommand): void {}
