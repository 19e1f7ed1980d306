import { clamp } from '../playback/numbers.ts';
import type { Side } from './stops.ts';

const GAP_PX = 12;

export interface Size {
  width: number;
  height: number;
}

export interface Box extends Size {
  left: number;
  top: number;
}

function beside({ left, top, width, height }: Box, side: Side, card: Size) {
  const [bottomAligned, centred] = [
    top + height - card.height - GAP_PX,
    left + (width - card.width) / 2,
  ];
  return {
    left: { left: left - card.width - GAP_PX, top: bottomAligned },
    right: { left: left + width + GAP_PX, top: bottomAligned },
    below: { left: centred, top: top + height + GAP_PX },
  }[side];
}

/** Always inside the window. With nothing to point at, the card waits in the corner. */
export function placeCard(target: Box | null, side: Side, card: Size, window: Size) {
  const { left, top } = target ? beside(target, side, card) : { left: Infinity, top: Infinity };
  return {
    left: clamp(left, GAP_PX, window.width - card.width - GAP_PX),
    top: clamp(top, GAP_PX, window.height - card.height - GAP_PX),
  };
}
