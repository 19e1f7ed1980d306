import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { cityNamed, cityParameter } from './cities.ts';
import { READ_ONLY, sampleResult } from './results.ts';

const unitsSchema = z.enum(['celsius', 'fahrenheit']);

export function addWeatherTool(server: McpServer): void {
  server.registerTool(
    'get_weather',
    {
      // Vague on purpose: this is the description that the user learns to fix.
      description: 'Get weather',
      inputSchema: z.object({
        city: cityParameter,
        units: unitsSchema.optional().describe('The scale to use. The default is celsius.'),
      }),
      outputSchema: z.object({
        city: z.string(),
        conditions: z.string(),
        temperature: z.number(),
        units: unitsSchema,
        chanceOfRainPercent: z.number(),
        source: z.string(),
      }),
      annotations: READ_ONLY,
    },
    ({ city, units = 'celsius' }) => {
      const { name, sky, celsius, rainPercent } = cityNamed(city);
      const [temperature, symbol] =
        units === 'celsius' ? [celsius, '°C'] : [Math.round(celsius * 1.8 + 32), '°F'];
      return {
        ...sampleResult(
          `${name}: ${sky}, ${temperature} ${symbol}, with a ${rainPercent}% chance of rain today.`,
        ),
        structuredContent: {
          city: name,
          conditions: sky,
          temperature,
          units,
          chanceOfRainPercent: rainPercent,
          source: 'sample data',
        },
      };
    },
  );
}
