import type { EventOf, TraceEvent } from '../../shared/trace/event.ts';

// Each model call repeats the history and the tools of the call before. Copying them to the store's
// thread every time would cost the square of a run's length, so both threads keep the last lists.

type Seen = EventOf<'model.context'>;
type Lists = Pick<Seen, 'context' | 'tools'>;
/** Null stands for the item that had this place last time. */
type Gapped = { [Name in keyof Lists]: (Lists[Name][number] | null)[] };

export type SentEvent = Exclude<TraceEvent, Seen> | (Omit<Seen, keyof Lists> & Gapped);

/** Traces that share a slot are still sent correctly, only in full. */
const SLOTS = 16;
const NO_LISTS: Lists = { context: [], tools: [] };

const slotOf = (id: string) => (Number.parseInt(id.slice(0, 4), 16) || 0) % SLOTS;

const withGaps = <Item>(items: readonly Item[], known: readonly Item[]) =>
  items.map((item, index) => (item === known[index] ? null : item));

const filled = <Item>(items: readonly (Item | null)[], known: readonly Item[]) =>
  items.map((item, index) => item ?? (known[index] as Item));

/** One end of the passage. Items are told by identity, and must not be changed once they are sent. */
export class RepeatedLists {
  readonly #slots = new Map<number, Lists>();

  shorten(id: string, events: readonly TraceEvent[]): SentEvent[] {
    return events.map((event) => {
      const known = this.#known(id, event);
      if (event.type !== 'model.context') return event;
      this.#keep(id, event);
      const { context, tools } = event;
      return {
        ...event,
        context: withGaps(context, known.context),
        tools: withGaps(tools, known.tools),
      };
    });
  }

  restore(id: string, events: readonly SentEvent[]): TraceEvent[] {
    return events.map((event) => {
      const known = this.#known(id, event);
      if (event.type !== 'model.context') return event;
      const { context, tools } = event;
      const lists = { context: filled(context, known.context), tools: filled(tools, known.tools) };
      this.#keep(id, lists);
      return { ...event, ...lists };
    });
  }

  #known(id: string, { type }: SentEvent): Lists {
    if (type === 'run.ended') this.#slots.delete(slotOf(id));
    return this.#slots.get(slotOf(id)) ?? NO_LISTS;
  }

  #keep(id: string, { context, tools }: Lists): void {
    this.#slots.set(slotOf(id), { context: [...context], tools: [...tools] });
  }
}
