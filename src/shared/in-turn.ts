export type InTurn = <Result>(work: () => Promise<Result>) => Promise<Result>;

/** Returns a function that runs the work it is given one at a time, in order. */
export function takeTurns(): InTurn {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = last.then(work);
    last = result.catch(() => undefined);
    return result;
  };
}
