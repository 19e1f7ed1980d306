import { postSpans } from '../scripts/faults/product.ts';
import { databasePath, openDatabase } from '../src/main/store/database.ts';
import { MIGRATIONS } from '../src/main/store/migrations.ts';
import { span } from '../src/shared/spans/testing/spans.ts';
import { App } from './pages/app.ts';
import { expect, test } from './support/core.ts';

test('the page says why the database takes nothing more', async ({ core, page, pageErrors }) => {
  pageErrors.allow(/status of 400/);
  const app = new App(page);
  await app.open(core);
  await app.run('What is the weather in Tokyo?');
  openDatabase(core.home, [...MIGRATIONS, '']).close();
  const cause = `${databasePath(core.home)} was written by a newer Loopscope`;

  // No call of the page's waits for these spans.
  expect((await postSpans(core, [span([1, 0], 'job', [0, 1])])).status).toBe(503);
  await expect(app.notices).toContainText([cause]);

  await page.reload();
  await expect(app.sidebar).toContainText(cause);
  await expect(app.main).toContainText(cause);
});
