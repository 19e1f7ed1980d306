import { create } from 'zustand';
import type { Edits } from '../../shared/agent/agent.ts';
import { runCommand } from '../commands/registry.ts';
import { call } from '../data/client.ts';
import { remember } from '../inspector/preferences.ts';
import { usePlayback } from '../playback/use-player.ts';
import { navigate, setPlayhead, useView } from '../state/view.ts';
import { openTrial, useTrialStart } from '../trials/open-trial.ts';
import { NEGLECTED_TOOL, tourStops, type Stop } from './stops.ts';

/** The words speak of each pane's first tab. */
const TABS_TO_RESET = ['discovery', 'model', 'tool', 'graph'];

export interface Tour {
  traceId: string;
  edits: Edits;
  stops: readonly Stop[];
  index: number;
}

export const useTour = create<{ tour: Tour | null }>(() => ({ tour: null }));

let playing: ReturnType<typeof setTimeout> | undefined;
let stopFollowing: (() => void) | undefined;

function play([now = null, ...later]: readonly (number | null)[]): void {
  setPlayhead(now);
  const [next] = later;
  if (now === null || typeof next !== 'number') return;
  // Whoever moves the playhead meanwhile has taken over.
  playing = setTimeout(() => useView.getState().playhead === now && play(later), next - now);
}

const trialStart = ({ traceId, edits }: Tour, step: string) => ({
  traceId,
  step,
  edits,
  tool: NEGLECTED_TOOL,
});

function goTo(tour: Tour): void {
  clearTimeout(playing);
  useTour.setState({ tour });
  const place = tour.stops[tour.index]?.place;
  if (place?.page === 'set-up') openTrial(trialStart(tour, place.step));
  if (place?.page !== 'trace') return;

  const { page, trace } = useView.getState();
  const { step, times } = place;
  if (page === 'traces' && trace === tour.traceId) useView.setState({ step, view: 'graph' });
  else navigate({ trace: tour.traceId, step });
  usePlayback.setState({ playing: false });
  for (const name of TABS_TO_RESET) remember(name, '');
  play(matchMedia('(prefers-reduced-motion: reduce)').matches ? times.slice(-1) : times);
}

/** The page's own buttons move the tour on, as the card's do. */
function followPage(): void {
  const { tour } = useTour.getState();
  const { page, trace, step, experiment } = useView.getState();
  if (!tour || page !== 'trials') return;
  const setUp = tour.stops.findIndex(({ place }) => place.page === 'set-up' && place.step === step);
  if (experiment !== null && tour.stops[tour.index]?.place.page === 'set-up') {
    useTour.setState({ tour: { ...tour, index: tour.index + 1 } });
  } else if (trace === tour.traceId && step !== null && tour.index < setUp) {
    useTour.setState({ tour: { ...tour, index: setUp } });
    useTrialStart.setState({ start: trialStart(tour, step) });
    useView.setState({ tool: NEGLECTED_TOOL });
  }
}

export function endTour(): void {
  clearTimeout(playing);
  stopFollowing?.();
  // A trace left at a past moment would look unfinished.
  if (useView.getState().trace === useTour.getState().tour?.traceId) setPlayhead(null);
  useTour.setState({ tour: null });
}

export async function startTour(): Promise<void> {
  const { id, edits } = await call('traces.addTour', {});
  const steps = await call('traces.steps', { id });
  const stops = tourStops(steps.toSorted((a, b) => a.firstSeq - b.firstSeq));
  endTour();
  goTo({ traceId: id, edits, stops, index: 0 });
  stopFollowing = useView.subscribe(followPage);
}

export const previousStop = (tour: Tour): void => goTo({ ...tour, index: tour.index - 1 });

export function nextStop(tour: Tour): void {
  const page = tour.stops[tour.index]?.place.page;
  if (page === 'verdict') return endTour();
  if (page === 'trace') return goTo({ ...tour, index: tour.index + 1 });
  const view = useView.getState();
  if (view.page === 'trials' && view.trace === tour.traceId) runCommand('trial.start');
  else goTo(tour);
}
