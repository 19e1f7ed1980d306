import { setFlagsFromString } from 'node:v8';

const setGrowth = (factor: number) => setFlagsFromString(`--semi-space-growth-factor=${factor}`);
const USUAL_GROWTH = 2;

/**
 * Nearly all that loading code makes stays alive, which V8 takes as a reason to double each thread's
 * space for new objects, again and again. An idle server would then keep 13 MB that it never uses.
 */
export async function startSmall<Result>(start: () => Promise<Result>): Promise<Result> {
  setGrowth(1);
  try {
    return await start();
  } finally {
    setGrowth(USUAL_GROWTH);
  }
}
