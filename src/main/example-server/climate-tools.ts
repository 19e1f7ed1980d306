import { setTimeout as sleep } from 'node:timers/promises';
import type { McpServer, ServerContext } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { drawTemperatureChart } from './chart/temperature-chart.ts';
import { cityNamed, cityParameter, MONTHS, type City } from './cities.ts';
import { READ_ONLY, sampleResult } from './results.ts';

const STAGE_MS = 400;
const STAGES = [
  'Reading the monthly records',
  'Finding the warmest month',
  'Finding the coldest month',
  'Averaging the year',
  'Writing the report',
];

/** Takes its time on purpose, to show progress and cancelling. */
async function walkThroughStages({ mcpReq }: ServerContext): Promise<void> {
  const progressToken = mcpReq._meta?.progressToken;
  for (const [index, message] of STAGES.entries()) {
    if (progressToken !== undefined) {
      await mcpReq.notify({
        method: 'notifications/progress',
        params: { progressToken, progress: index + 1, total: STAGES.length, message },
      });
    }
    await sleep(STAGE_MS, undefined, { signal: mcpReq.signal });
  }
}

function climateReport({ name, monthlyCelsius }: City): string {
  const month = (celsius: number) => `${MONTHS[monthlyCelsius.indexOf(celsius)]} (${celsius} °C)`;
  const mean = monthlyCelsius.reduce((sum, celsius) => sum + celsius) / monthlyCelsius.length;
  return (
    `${name} averages ${mean.toFixed(1)} °C over the year. ` +
    `The warmest month is ${month(Math.max(...monthlyCelsius))} ` +
    `and the coldest is ${month(Math.min(...monthlyCelsius))}.`
  );
}

export function addClimateTools(server: McpServer): void {
  const inputSchema = z.object({ city: cityParameter });
  server.registerTool(
    'build_climate_report',
    {
      description:
        "Build a report on a city's climate: its yearly average and its warmest and coldest months.",
      inputSchema,
      annotations: READ_ONLY,
    },
    async ({ city }, context) => {
      const report = climateReport(cityNamed(city));
      await walkThroughStages(context);
      return sampleResult(report);
    },
  );
  server.registerTool(
    'draw_temperature_chart',
    {
      description: "Draw a chart of a city's monthly temperatures, as a picture.",
      inputSchema,
      annotations: READ_ONLY,
    },
    ({ city }) => {
      const known = cityNamed(city);
      const data = drawTemperatureChart(known).toString('base64');
      const { content } = sampleResult(
        `A chart of the mean temperature by month in ${known.name}.`,
      );
      return { content: [...content, { type: 'image', mimeType: 'image/png', data }] };
    },
  );
}
