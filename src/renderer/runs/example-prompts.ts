import {
  ChartColumn,
  Hourglass,
  ListPlus,
  ShieldQuestionMark,
  Split,
  Umbrella,
} from 'lucide-react';

/** Requests for the example server's tools, each showing one thing that a trace can hold. */
export const EXAMPLE_PROMPTS = [
  {
    prompt: 'Should I bring an umbrella in Tokyo?',
    shows: 'A vague description to fix',
    icon: Umbrella,
    kind: 'model',
  },
  {
    prompt: 'Get the weather in Paris and Oslo',
    shows: 'Parallel calls',
    icon: Split,
    kind: 'tool',
  },
  {
    prompt: 'Build a climate report for Sydney',
    shows: 'Progress as it happens',
    icon: Hourglass,
    kind: 'tool',
  },
  {
    prompt: 'Save a note to pack a raincoat',
    shows: 'A call that needs your approval',
    icon: ShieldQuestionMark,
    kind: 'approval',
  },
  {
    prompt: 'Draw a temperature chart for London',
    shows: 'An image as a result',
    icon: ChartColumn,
    kind: 'tool',
  },
  {
    prompt: 'Enable travel tools, then convert 100 USD to JPY',
    shows: 'A tool list that changes',
    icon: ListPlus,
    kind: 'discovery',
  },
] as const;
