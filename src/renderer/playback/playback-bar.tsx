import { Check, ChevronLeft, ChevronRight, Pause, Play, SkipBack, SkipForward } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ReactNode } from 'react';
import { formatDuration } from '../../shared/text.ts';
import { useView } from '../state/view.ts';
import type { TimeScale } from '../timeline/time-scale.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { usePlayback, type Player } from './use-player.ts';
import '../ui/menu.css';
import './playback-bar.css';

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8];
const SCRUBBER_STOPS = 1000;

interface PlaybackBarProps {
  player: Player;
  scale: TimeScale;
  live: boolean;
  /** Controls for the far end of the bar. */
  children: ReactNode;
}

function SpeedMenu() {
  const speed = usePlayback((state) => state.speed);
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        <Button variant="quiet" aria-label={`Playback speed: ${speed}×`} data-speed>
          {speed}×
        </Button>
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="menu speed-menu numeric" side="top" sideOffset={4}>
          <DropdownMenu.RadioGroup
            value={String(speed)}
            onValueChange={(value) => usePlayback.setState({ speed: Number(value) })}
          >
            {SPEEDS.map((choice) => (
              <DropdownMenu.RadioItem key={choice} value={String(choice)} className="menu-item row">
                <span className="spacer">{choice}×</span>
                <DropdownMenu.ItemIndicator asChild>
                  <Check aria-hidden />
                </DropdownMenu.ItemIndicator>
              </DropdownMenu.RadioItem>
            ))}
          </DropdownMenu.RadioGroup>
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

function Scrubber({ player, scale }: Pick<PlaybackBarProps, 'player' | 'scale'>) {
  const atMs = useView((view) => view.playhead) ?? scale.endMs;
  const fraction = scale.fractionAt(atMs);
  const elapsed = formatDuration(scale.elapsedAt(atMs));
  const total = formatDuration(scale.elapsedAt(scale.endMs));
  return (
    <>
      <input
        type="range"
        className="scrubber"
        aria-label="Playhead"
        aria-valuetext={`${elapsed} of ${total}`}
        data-shortcuts
        max={SCRUBBER_STOPS}
        value={Math.round(fraction * SCRUBBER_STOPS)}
        style={{ backgroundSize: `${fraction * 100}% 3px, 100% 3px` }}
        onChange={({ target }) => player.seek(scale.timeAt(target.valueAsNumber / SCRUBBER_STOPS))}
      />
      <span className="playback-time numeric" aria-hidden>
        {elapsed} <span className="faint">/ {total}</span>
      </span>
    </>
  );
}

export function PlaybackBar({ player, scale, live, children }: PlaybackBarProps) {
  const playing = usePlayback((state) => state.playing);
  const atLatest = useView((view) => view.playhead === null);
  if (scale.endMs <= scale.startMs && !live) {
    return (
      <p className="playback-bar faint" data-empty>
        This trace records no passing time, so it cannot be played. ↑ and ↓ walk its steps.
      </p>
    );
  }
  return (
    <fieldset className="playback-bar" aria-label="Playback">
      <IconButton icon={SkipBack} label="Go to start" shortcut="Home" onClick={player.toStart} />
      <IconButton icon={ChevronLeft} label="Step back" shortcut="←" onClick={player.stepBack} />
      <IconButton
        icon={playing ? Pause : Play}
        label={playing ? 'Pause' : 'Play'}
        shortcut="Space"
        variant="primary"
        onClick={player.toggle}
      />
      <IconButton
        icon={ChevronRight}
        label="Step forward"
        shortcut="→"
        onClick={player.stepForward}
      />
      <IconButton icon={SkipForward} label="Go to end" shortcut="End" onClick={player.toLatest} />
      <SpeedMenu />
      <Scrubber player={player} scale={scale} />
      {live && (
        <Button variant="quiet" aria-pressed={atLatest} data-live onClick={player.toLatest}>
          Live
        </Button>
      )}
      {children}
    </fieldset>
  );
}
