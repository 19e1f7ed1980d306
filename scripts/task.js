import { launch } from '../bin/launcher/launch.js';
import { ensurePackages } from '../bin/launcher/packages.js';

// Every npm script starts here, on whichever Node the user has.
await launch(async () => {
  await ensurePackages();
  const { runTask } = await import('./tasks.ts');
  const [name = '', ...args] = process.argv.slice(2);
  await runTask(name, args);
});
