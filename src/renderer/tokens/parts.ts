import type { TokenPart } from '../../shared/tokens/token-split.ts';
import type { StepKind } from '../../shared/trace/step.ts';

/** Each part takes the hue of the kind of step that it comes from. */
export const PART_LOOKS: Record<TokenPart, { label: string; kind: StepKind; hint: string }> = {
  system: {
    label: 'System prompt',
    kind: 'model',
    hint: "With a text format's instructions, but without the schemas inside them",
  },
  schemas: {
    label: 'Tool schemas',
    kind: 'discovery',
    hint: 'The name, description and parameters of every offered tool',
  },
  history: {
    label: 'History',
    kind: 'user',
    hint: "The user's messages, and the model's earlier replies and calls",
  },
  results: { label: 'Tool results', kind: 'tool', hint: 'All earlier results, sent again' },
};

export const whole = (count: number) => count.toLocaleString('en-US');
