import { call } from '../data/client.ts';
import { navigate } from '../state/view.ts';

export async function openSamples(): Promise<void> {
  const [first] = await call('traces.addSamples', {});
  if (!first) throw new Error('This copy of Loopscope has no sample recordings.');
  navigate({ trace: first.id });
}
