// Each function is sent to the page as text, so it can use nothing outside itself.

/** The little of the DOM that is used here. Its full types clash with Node's. */
interface Element {
  textContent: string;
  contains(other: Element | null): boolean;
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
    for (const label of document.querySelectorAll(query.stepNames)) {
      const name = /(tool|step)_\d+/.exec(label.textContent)?.[0] ?? '';
      const results = query.results[name];
      if (!results || clicked.includes(name)) continue;
      const { left, top, width, height } = label.getBoundingClientRect();
      const [x, y] = [left + Math.min(width / 2, 20), top + height / 2];
      if (!label.contains(document.elementFromPoint(x, y))) continue;
      if (results.some((result) => shown.some((text) => text.includes(result)))) continue;
      return { x, y, name };
    }
    return undefined;
  }
  for (let before: Target | undefined; ; await new Promise(requestAnimationFrame)) {
    const now = firstVisible();
    if (now && JSON.stringify(now) === JSON.stringify(before)) return now;
    before = now;
  }
}

/** Waits until the details show one of these results, and that frame is drawn. */
export async function awaitResult([details, results]: [string, string[]]): Promise<void> {
  const isShown = () =>
    Array.from(document.querySelectorAll(details), (pane) => pane.textContent).some((text) =>
      results.some((result) => text.includes(result)),
    );
  do await new Promise(requestAnimationFrame);
  while (!isShown());
  await new Promise((resolve) => setTimeout(resolve));
}

export async function awaitElement(selector: string): Promise<void> {
  do await new Promise(requestAnimationFrame);
  while (!document.querySelector(selector)?.checkVisibility());
}
