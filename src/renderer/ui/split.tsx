import type { ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';
import './split.css';

interface SplitProps {
  /** Names the divider, and the key under which its place is remembered. */
  name: string;
  side: 'left' | 'right' | 'bottom';
  /** Sizes of `pane`: pixels as numbers, or as text a share that it keeps when the window is resized. */
  size: number | string;
  minSize: number;
  /** The least that is left for `children`. */
  minRest: number;
  /** Holds `pane` at this many pixels, without mounting either side again. */
  fixedSize?: number;
  pane: ReactNode;
  children: ReactNode;
}

/** A resizable pane on one side of the main content. */
export function Split(props: SplitProps) {
  const { name, side, size, minSize, minRest, fixedSize, pane, children } = props;
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({
    id: `loopscope.${name}`,
    onlySaveAfterUserInteractions: true,
  });
  const sidePanel = (
    <Panel
      id={name}
      className="split-panel"
      defaultSize={size}
      minSize={fixedSize ?? minSize}
      maxSize={fixedSize}
      groupResizeBehavior={`preserve-${typeof size === 'number' ? 'pixel' : 'relative'}-size`}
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
      <Separator
        className="split-divider"
        disabled={fixedSize !== undefined}
        aria-label={`Resize the ${name}`}
      />
      {side === 'left' ? mainPanel : sidePanel}
    </Group>
  );
}
