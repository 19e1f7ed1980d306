import { useLayoutEffect, useState } from 'react';

export interface Size {
  width: number;
  height: number;
}

/** The whole pixels inside an element, less its scrollbars. Zero until it is first measured. */
export function useSize(element: HTMLElement | null): Size {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    if (!element) return undefined;
    const observer = new ResizeObserver(([entry]) => {
      const { width = 0, height = 0 } = entry?.contentRect ?? {};
      setSize({ width: Math.floor(width), height: Math.floor(height) });
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, [element]);
  return size;
}
