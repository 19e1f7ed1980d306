import type { ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';
import './split.css';

interface SplitProps {
  /** Names the divider, and the key under which its place is remembered. */
  name: string;
  side: 'left' | 'right' | 'bottom';
  /** Sizes of `pane`: pixels as numbers, or percentages as text. */
  size: number | string;
  minSize: number;
  /** The least that is left for `children`. */
  minRest: number;
  pane: ReactNode;
  children: ReactNode;
}

/** A resizable pane on one side of the main content. */
export function Split({ name, side, size, minSize, minRest, pane, children }: SplitProps) {
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({
    id: `loopscope.${name}`,
    onlySaveAfterUserInteractions: true,
  });
  const sidePanel = (
    <Panel
      id={name}
      className="split-panel"
      defaultSize={size}
      minSize={minSize}
      groupResizeBehavior="preserve-pixel-size"
    >
      {pane}
    </Panel>
  );
  const mainPanel = (
    <Panel id={`beside-${name}`} className="split-panel" minSize={minRest}>
      {children}
    </Panel>
  );
  return (
    <Group
      className="split"
      orientation={side === 'bottom' ? 'vertical' : 'horizontal'}
      defaultLayout={defaultLayout}
      onLayoutChanged={onLayoutChanged}
    >
      {side === 'left' ? sidePanel : mainPanel}
      <Separator className="split-divider" aria-label={`Resize the ${name}`} />
      {side === 'left' ? mainPanel : sidePanel}
    </Group>
  );
}
