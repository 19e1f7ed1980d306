// Each function is sent to the page as text, so it can use nothing outside itself.

/** The little of the DOM that is used here. Its full types clash with Node's. */
interface Element {
  textContent: string;
  contains(other: Element | null): boolean;
  scrollIntoView(options: { block: 'center' }): void;
  checkVisibility(): boolean;
  getBoundingClientRect(): Record<'left' | 'top' | 'width' | 'height', number>;
}
declare const document: {
  querySelector(selector: string): Element | null;
  querySelectorAll(selector: string): Iterable<Element>;
  elementFromPoint(x: number, y: number): Element | null;
};
declare function requestAnimationFrame(callback: (time: number) => void): void;

export interface StepQuery {
  stepNames: string;
  details: string;
  /** The start of every result, by the name of its tool. */
  results: Record<string, string[]>;
}

export interface Target {
  x: number;
  y: number;
  name: string;
}

/** Waits for a tool's row that stands still and uncovered, and whose result is not showing. */
export async function findToolRow([query, clicked]: [StepQuery, string[]]): Promise<Target> {
  function firstVisible(): Target | undefined {
    const shown = Array.from(document.querySelectorAll(query.details), (pane) => pane.textContent);
    let hidden: Element | undefined;
    for (const label of document.querySelectorAll(query.stepNames)) {
      const name = /(tool|step)_\d+/.exec(label.textContent)?.[0] ?? '';
      const results = query.results[name];
      if (!results || clicked.includes(name)) continue;
      if (results.some((result) => shown.some((text) => text.includes(result)))) continue;
      const { left, top, width, height } = label.getBoundingClientRect();
      const [x, y] = [left + Math.min(width / 2, 20), top + height / 2];
      if (label.contains(document.elementFromPoint(x, y))) return { x, y, name };
      hidden ??= label;
    }
    // Every row in view has been clicked.
    if (clicked.length > 0) hidden?.scrollIntoView({ block: 'center' });
    return undefined;
  }
  for (let before: Target | undefined; ; await new Promise(requestAnimationFrame)) {
    const now = firstVisible();
    if (now && JSON.stringify(now) === JSON.stringify(before)) return now;
    before = now;
  }
}

/** True once the details have drawn a result of this tool, and false if its row moves away first. */
export async function awaitResult([query, { name, y }]: [StepQuery, Target]): Promise<boolean> {
  const isShown = () =>
    Array.from(document.querySelectorAll(query.details), (pane) => pane.textContent).some((text) =>
      query.results[name]?.some((result) => text.includes(result)),
    );
  const isInPlace = () =>
    Array.from(document.querySelectorAll(query.stepNames)).some((label) => {
      if (!label.textContent.includes(name)) return false;
      const { top, height } = label.getBoundingClientRect();
      return top <= y && y <= top + height;
    });
  for (;;) {
    await new Promise(requestAnimationFrame);
    if (isShown()) return new Promise((resolve) => setTimeout(resolve, 0, true));
    if (!isInPlace()) return false;
  }
}

export async function awaitElement(selector: string): Promise<void> {
  do await new Promise(requestAnimationFrame);
  while (!document.querySelector(selector)?.checkVisibility());
}
