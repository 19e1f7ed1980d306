#!/usr/bin/env node
import { ensureBuild } from './launcher/build.js';
import { launch } from './launcher/launch.js';
import { isCheckout } from './launcher/paths.js';

await launch(async () => {
  if (isCheckout) await ensureBuild();
  await import(new URL('../out/core/cli.js', import.meta.url).href);
});
