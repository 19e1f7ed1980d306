import type { FormatId } from '../agent/agent.ts';
import type { Format } from './format.ts';
import { nativeFormat } from './native/native-format.ts';
import { REACT_TEMPLATE, STRUCTURED_TEMPLATE } from './text/prompts.ts';
import { textFormat } from './text/text-format.ts';

export const FORMATS: Record<FormatId, Format> = {
  tools: nativeFormat,
  react: textFormat('react', 'ReAct text', REACT_TEMPLATE),
  structured: textFormat('structured', 'Structured chat', STRUCTURED_TEMPLATE),
};
