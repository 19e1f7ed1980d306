import { App } from './pages/app.ts';
import { EditDialog } from './pages/edits.ts';
import { Graph } from './pages/graph.ts';
import { Inspector } from './pages/inspector.ts';
import { expect, test } from './support/core.ts';

test('lint follows a description as it is typed', async ({ core, page }) => {
  const app = new App(page);
  const { editor } = new EditDialog(page);
  const panel = editor.section('Lint');
  await app.open(core);
  await app.run('What is the weather in Oslo?');
  await new Graph(page).node('Model call').first().click();
  await new Inspector(page).editTool('get_weather');

  await expect(panel).toContainText('"Get weather" only repeats the name');
  await expect(editor.markers).toHaveCount(1);

  await editor.typeDescription(
    "Draw a chart of a city's monthly\u200b temperatures, as a picture.",
  );
  await expect(panel).toContainText('"get_weather" and "draw_temperature_chart"');
  await expect(panel).toContainText('1 invisible character after "monthly", U+200B');

  await editor.typeDescription(
    'Get the forecast for a city. Use this for rain, wind or umbrellas.',
  );
  await expect(panel.getByRole('status')).toHaveText('No findings');
  await expect(editor.markers).toHaveCount(0);
});
