import { formatTokens, plural } from '../text.ts';
import type { EventOf, Recorded } from '../trace/event.ts';
import { textOf } from '../trace/message.ts';
import type { Finding } from '../trace/step.ts';
import { placeOfMatch, quote } from './evidence.ts';
import { slot, type Watch } from './watch.ts';

const OVERSIZED_TOKENS = 8000;
const BYTES_PER_TOKEN = 4;
const SAMPLE_LENGTH = 50_000;
const MIN_FRAGMENT_TAGS = 20;
const PROBE_LENGTH = 120;

const PAGE_START = /<!doctype html[^<>]{0,200}>|<html(?:\s[^<>]{0,400})?>/i;
/** Only HTML's own names, so that XML data is left alone. */
const TAG =
  /<\\?\/?(?:a|body|br|button|div|footer|form|h[1-6]|head|header|html|img|input|li|link|meta|nav|p|script|section|span|style|svg|table|td|th|tr|ul)(?:\s[^<>]{0,600})?\/?>/gi;

/** A heavy result that each model call since has been sent. */
interface Carried {
  step: string;
  head: string;
  tail: string;
}

const carried = slot<Carried[]>('carried', []);

/** An estimate: the store must not wait for a tokenizer, and each model has its own. */
function estimateTokens(text: string): number {
  let bytes = text.length;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code > 0x7f) bytes += code > 0x7ff && (code < 0xd800 || code > 0xdfff) ? 2 : 1;
  }
  return Math.ceil(bytes / BYTES_PER_TOKEN);
}

/** The first tag of a whole page, or of a fragment that is mostly markup. */
function findHtml(text: string): RegExpExecArray | undefined {
  const sample = text.slice(0, SAMPLE_LENGTH);
  const tags = [...sample.matchAll(TAG)];
  const page = PAGE_START.exec(sample);
  // A page may follow a status line, or sit in a JSON field, but prose about HTML has few tags.
  const opensWithPage = page && sample.slice(0, page.index).trim() === '';
  if (page && tags.length >= (opensWithPage ? 2 : MIN_FRAGMENT_TAGS)) return page;
  const markupLength = tags.reduce((sum, [tag]) => sum + tag.length, 0);
  return tags.length >= MIN_FRAGMENT_TAGS && markupLength * 3 > sample.length ? tags[0] : undefined;
}

export function heavyResult(tool: string, step: string, text: string, watch: Watch): Finding[] {
  const tokens = estimateTokens(text);
  const common = { severity: 'warning', step, tool, weight: { tokens, untilSeq: null } } as const;
  const findings: Finding[] = [];
  if (tokens >= OVERSIZED_TOKENS) {
    const size = `${plural(text.length, 'character')}, about ${formatTokens(tokens)}`;
    findings.push({
      ...common,
      code: 'oversized-result',
      message: `The result has ${size}.`,
      evidence: [{ step, label: 'Result', quote: quote(text) }],
    });
  }
  const html = findHtml(text);
  if (html) {
    findings.push({
      ...common,
      code: 'raw-html',
      message: `The result looks like raw HTML, about ${formatTokens(tokens)} of it.`,
      evidence: [{ step, label: 'Result', quote: quote(text, placeOfMatch(html)) }],
      guess: true,
    });
  }
  if (findings.length > 0) {
    const [head, tail] = [text.trim().slice(0, PROBE_LENGTH), text.trim().slice(-PROBE_LENGTH)];
    carried.set(watch, [...carried.get(watch), { step, head, tail }]);
  }
  return findings;
}

/** A result stops costing once a context no longer holds it whole. */
export function trackWeights(event: Recorded<EventOf<'model.context'>>, watch: Watch): void {
  const results = carried.get(watch);
  if (results.length === 0) return;
  const texts = event.context.map(({ parts }) => textOf(parts));
  const gone = results.filter(
    ({ head, tail }) => !texts.some((text) => text.includes(head) && text.includes(tail)),
  );
  if (gone.length === 0) return;
  carried.set(
    watch,
    results.filter((result) => !gone.includes(result)),
  );
  const untilSeq = watch.step(event.step)?.firstSeq ?? event.seq;
  for (const { step } of gone) {
    watch.amend(step, (findings) =>
      findings.map((found) =>
        found.weight ? { ...found, weight: { ...found.weight, untilSeq } } : found,
      ),
    );
  }
}
