import { z } from 'zod';
import { create } from 'zustand';
import { pushEntry, replaceEntry } from './history.ts';

const URL_WRITE_DELAY_MS = 150;
const optionalText = z.string().nullable().catch(null);

/** What the address holds. Each key is a query parameter. */
const placeSchema = z.object({
  page: z
    .enum(['traces', 'tools', 'servers', 'trials', 'tests', 'agents', 'connect'])
    .catch('traces'),
  trace: optionalText,
  /** The selected step. */
  step: optionalText,
  playhead: z.string().min(1).transform(Number).pipe(z.number()).nullable().catch(null),
  view: z.enum(['graph', 'conversation', 'compare', 'findings', 'tokens']).catch('graph'),
  /** The trace that the compare view sets beside this one. */
  against: optionalText,
  /** The agent file that the agents page shows, or whose edits the tools page shows. */
  agent: optionalText,
  /** With `server`, the tool that the tools page shows. On the trials page, the one to edit. */
  tool: optionalText,
  server: optionalText,
  /** The way in that the connect page shows. */
  route: z.enum(['proxy', 'record', 'tap', 'otlp', 'import']).catch('proxy'),
  /** The suite file that the tests page shows. */
  suite: optionalText,
  /** The stored trial or suite run that its page shows. */
  experiment: optionalText,
});

export type Place = z.infer<typeof placeSchema>;

const HOME = placeSchema.parse({});

interface View extends Place {
  /** Hovering previews a step in the other panes; it never selects. */
  hovered: string | null;
}

function readPlace(): Place {
  return placeSchema.parse(Object.fromEntries(new URLSearchParams(location.search)));
}

function addressOf(place: Place): string {
  const query = new URLSearchParams();
  for (const key of placeSchema.keyof().options) {
    if (place[key] !== HOME[key]) query.set(key, String(place[key]));
  }
  return query.size > 0 ? `?${query}` : location.pathname;
}

/** One selection and one playhead drive every pane. */
export const useView = create<View>(() => ({ ...readPlace(), hovered: null }));

const saveAddress = () => replaceEntry(addressOf(useView.getState()));

/** Goes to another page or trace, as a new entry in the history unless it is where we are. */
export function navigate(place: Partial<Place>): void {
  saveAddress();
  const left = addressOf(useView.getState());
  useView.setState({ ...HOME, hovered: null, ...place });
  const reached = addressOf(useView.getState());
  if (reached !== left) pushEntry(reached);
}

export const selectStep = (step: string | null): void => useView.setState({ step });
export const hoverStep = (hovered: string | null): void => useView.setState({ hovered });
export const setPlayhead = (playhead: number | null): void => useView.setState({ playhead });

export function followAddress(): void {
  // Playback moves the playhead every frame, and each change of the address costs the browser one.
  let timer: ReturnType<typeof setTimeout> | undefined;
  useView.subscribe(({ playhead }, previous) => {
    if (playhead !== previous.playhead) timer = void clearTimeout(timer);
    timer ??= setTimeout(() => {
      timer = undefined;
      saveAddress();
    }, URL_WRITE_DELAY_MS);
  });
  addEventListener('popstate', () => useView.setState({ ...readPlace(), hovered: null }));
}
