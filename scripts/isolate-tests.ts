import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeEach } from 'vitest';

// No test, and no process that one starts, sees the developer's own keys or data folder.
const folder = join(tmpdir(), `loopscope-homes-${randomUUID()}`);
const useNewHome = () => void (process.env.LOOPSCOPE_HOME = join(folder, randomUUID()));

process.env.LOOPSCOPE_KEYCHAIN = 'off';
useNewHome();
beforeEach(useNewHome);
afterAll(() => rmSync(folder, { recursive: true, force: true, maxRetries: 10 }));
