import type { Agent } from '../../shared/agent/agent.ts';

export function startNewAgent(_from?: Agent): void {}
