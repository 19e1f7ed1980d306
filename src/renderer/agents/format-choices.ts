import type { FormatId } from '../../shared/agent/agent.ts';
import { FORMATS } from '../../shared/formats/registry.ts';

export const FORMAT_CHOICES = Object.values(FORMATS).map(({ id, label, hint }) => ({
  value: id,
  label,
  hint,
}));

export const FORMAT_NAMES = Object.fromEntries(
  FORMAT_CHOICES.map(({ value, label }) => [value, label]),
) as Record<FormatId, string>;
