import type { Format } from './format.ts';
import { nativeFormat } from './native/native-format.ts';
import { reactFormat } from './text/react-format.ts';
import { structuredFormat } from './text/structured-format.ts';

const ALL = [nativeFormat, reactFormat, structuredFormat];

export type FormatId = (typeof ALL)[number]['id'];

export const FORMAT_IDS = ALL.map(({ id }) => id);

export const FORMATS = Object.fromEntries(ALL.map((format) => [format.id, format])) as Record<
  FormatId,
  Format
>;
