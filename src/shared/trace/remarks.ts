import { z } from 'zod';

export const MAX_NOTE_LENGTH = 10_000;
export const MAX_TAG_LENGTH = 60;
export const MAX_TAGS = 50;
/** A redaction or a merge can take a file's remarks past what may be typed. */
const FILE_ALLOWANCE = 20;

/** What people add to a trace. A field that would be empty is left out. */
export const remarksSchema = z.object({
  note: z
    .string()
    .max(MAX_NOTE_LENGTH * FILE_ALLOWANCE)
    .optional(),
  tags: z
    .array(z.string().max(MAX_TAG_LENGTH * FILE_ALLOWANCE))
    .max(MAX_TAGS * FILE_ALLOWANCE)
    .optional(),
});

export type Remarks = z.infer<typeof remarksSchema>;

export const tidyTag = (tag: string): string =>
  tag
    .replace(/\p{Cs}/gu, '\uFFFD')
    .normalize('NFC')
    .replace(/\s+/g, ' ')
    .trim();

/** Tags that differ only in case or spacing are one tag. */
export const tagKey = (tag: string): string => tidyTag(tag).toLowerCase();

/** Only the remarks, without repeated tags or empty fields. */
export function remarksOf({ note = '', tags = [] }: Remarks): Remarks {
  const seen = new Set(['']);
  const distinct = tags.map(tidyTag).filter((tag) => seen.size < seen.add(tagKey(tag)).size);
  return { ...(note.trim() !== '' && { note }), ...(distinct.length > 0 && { tags: distinct }) };
}

/** For a trace that comes back in a file: nothing that either side wrote is lost. */
export function mergeRemarks(own: Remarks, arriving: Remarks): Remarks {
  const [ours = '', theirs = ''] = [own.note, arriving.note];
  const note = ours.includes(theirs)
    ? ours
    : theirs.includes(ours)
      ? theirs
      : `${ours}\n\n${theirs}`;
  return remarksOf({ note, tags: [...(own.tags ?? []), ...(arriving.tags ?? [])] });
}

export function remarkTexts({ note, tags = [] }: Remarks): string[] {
  return note === undefined ? tags : [note, ...tags];
}
