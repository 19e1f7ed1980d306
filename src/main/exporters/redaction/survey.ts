import { InputError } from '../../../shared/errors.ts';
import type { Redaction, RedactionPreview } from '../../../shared/export/redaction.ts';
import { EVENT_TYPES, type Recorded } from '../../../shared/trace/event.ts';
import { remarksOf, remarkTexts, type Remarks } from '../../../shared/trace/remarks.ts';
import type { TraceSummary } from '../../../shared/trace/summary.ts';
import type { Store } from '../../store/store.ts';
import { Patterns } from './patterns.ts';
import { previewOf } from './preview.ts';
import { Redactor } from './redactor.ts';
import { KEY_RULES } from './rules.ts';

const PAGE_SIZE = 200;

/** A trace whose secrets are known. */
export interface Survey {
  stored: TraceSummary;
  preview: RedactionPreview;
  maskedTitle: string;
  maskedRemarks: Remarks;
  /** Reads the trace again, a page at a time. */
  maskedEvents(): AsyncGenerator<Recorded>;
}

export async function surveyTrace(store: Store, id: string, redaction: Redaction): Promise<Survey> {
  const patterns = new Patterns(redaction.patterns);
  const redactor = new Redactor([...KEY_RULES, ...patterns.rules]);
  const [stored, steps] = [await store.get(id), await store.steps(id)];
  // Read at once, the calls share their messages, and each message is looked at once.
  const contexts = new Map(
    (await store.events(id, { types: ['model.context'] })).map((event) => [event.seq, event]),
  );
  const types = EVENT_TYPES.filter((type) => type !== 'model.context');

  async function* pages(): AsyncGenerator<Recorded[]> {
    for (let afterSeq = 0; afterSeq < stored.lastSeq; afterSeq += PAGE_SIZE) {
      const limit = Math.min(PAGE_SIZE, stored.lastSeq - afterSeq);
      const seqs = Array.from({ length: limit }, (_, index) => afterSeq + index + 1);
      const seen = seqs.flatMap((seq) => contexts.get(seq) ?? []);
      const others = await store.events(id, { afterSeq, types, limit: limit - seen.length });
      // What was learned of the old events would not hold for new ones.
      if ((await store.get(id)).revision !== stored.revision) {
        throw new InputError('The trace was rebuilt while it was being read. Export it again.');
      }
      yield [...seen, ...others].toSorted((a, b) => a.seq - b.seq);
    }
  }

  for await (const page of pages()) {
    patterns.guard(() => page.forEach((event) => redactor.learn(event)));
  }
  patterns.guard(() => redactor.settle(stored.title, remarkTexts(stored)));
  return {
    stored,
    preview: patterns.guard(() => previewOf(redactor, steps, redaction.patterns)),
    maskedTitle: patterns.guard(() => redactor.text(stored.title)),
    maskedRemarks: patterns.guard(() =>
      remarksOf({
        note: redactor.text(stored.note ?? ''),
        tags: stored.tags?.map((tag) => redactor.text(tag)),
      }),
    ),
    async *maskedEvents() {
      for await (const page of pages()) {
        yield* patterns.guard(() => page.map((event) => redactor.event(event)));
      }
    },
  };
}
