/** Runs in the page. Names the text and controls that a box cuts off with no way to see the rest. */
export function findClipped(): string[] {
  // These are canvases that the user pans, and text that is for screen readers alone.
  const EXEMPT = '.react-flow, .monaco-editor, .visually-hidden, [cmdk-label], [inert], svg';
  const SLACK_PX = 1;

  function isCutOff(box: DOMRect, inside: Element): boolean {
    for (let parent: Element | null = inside; parent; parent = parent.parentElement) {
      const style = getComputedStyle(parent);
      const isReachable = /auto|scroll/.test(style.overflowX + style.overflowY);
      const isShortened =
        style.textOverflow === 'ellipsis' ||
        style.webkitLineClamp !== 'none' ||
        style.maskImage !== 'none';
      if (isReachable || isShortened) return false;
      const frame = parent.getBoundingClientRect();
      const isWide = box.right > frame.right + SLACK_PX || box.left < frame.left - SLACK_PX;
      const isTall = box.bottom > frame.bottom + SLACK_PX || box.top < frame.top - SLACK_PX;
      if (isWide && style.overflowX !== 'visible') return true;
      if (isTall && style.overflowY !== 'visible') return true;
      if (style.position === 'fixed') return box.right > innerWidth || box.bottom > innerHeight;
    }
    return false;
  }

  /** A figure that has no room leaves its line whole, and stays in the tooltip. */
  function isDropped(element: Element): boolean {
    const line = element.matches('[title] > .trace-figure') && element.parentElement;
    if (!line || !line.title.includes(element.textContent.replace(' · ', ''))) return false;
    return element.getBoundingClientRect().top >= line.getBoundingClientRect().bottom;
  }

  const clipped: string[] = [];
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let text = texts.nextNode(); text; text = texts.nextNode()) {
    const parent = text.parentElement;
    if (!text.textContent?.trim() || !parent?.checkVisibility() || parent.closest(EXEMPT)) continue;
    if (isDropped(parent)) continue;
    const range = document.createRange();
    range.selectNode(text);
    if (isCutOff(range.getBoundingClientRect(), parent))
      clipped.push(text.textContent.slice(0, 60));
  }
  for (const control of document.querySelectorAll('button, input, select, textarea')) {
    if (!control.checkVisibility() || control.closest(EXEMPT) || !control.parentElement) continue;
    if (isCutOff(control.getBoundingClientRect(), control.parentElement)) {
      clipped.push(control.outerHTML.slice(0, 120));
    }
  }
  return clipped;
}
