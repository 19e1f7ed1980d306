import type { AddCommand } from './define-command.ts';

export function addTryCommand(_command: AddCommand): void {}
