import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { READ_ONLY, sampleResult, textResult } from './results.ts';

const currencySchema = z.enum(['USD', 'EUR', 'GBP', 'JPY', 'AUD', 'CAD', 'INR', 'NOK']);

const UNITS_PER_DOLLAR: Record<z.infer<typeof currencySchema>, number> = {
  USD: 1,
  EUR: 0.9,
  GBP: 0.8,
  JPY: 150,
  AUD: 1.5,
  CAD: 1.4,
  INR: 85,
  NOK: 10.5,
};

function addCurrencyTool(server: McpServer): void {
  server.registerTool(
    'convert_currency',
    {
      description:
        'Convert an amount of money from one currency to another, such as dollars, euros or yen.',
      inputSchema: z.object({
        amount: z.number().describe('The amount of money.'),
        from: currencySchema.describe('The currency that the amount is in.'),
        to: currencySchema.describe('The currency to convert to.'),
      }),
      annotations: READ_ONLY,
    },
    ({ amount, from, to }) => {
      const converted = (amount / UNITS_PER_DOLLAR[from]) * UNITS_PER_DOLLAR[to];
      return sampleResult(`${amount} ${from} is ${Number(converted.toFixed(2))} ${to}.`);
    },
  );
}

export function addTravelTools(server: McpServer): void {
  let enabled = false;
  server.registerTool(
    'enable_travel_tools',
    {
      description: 'Enable the extra travel tools, which add currency conversion.',
      inputSchema: z.object({}),
      annotations: {
        readOnlyHint: false,
        destructiveHint: false,
        idempotentHint: true,
        openWorldHint: false,
      },
    },
    () => {
      // Registering a tool on a connected server announces the new list.
      if (!enabled) addCurrencyTool(server);
      enabled = true;
      return textResult('The travel tools are enabled: convert_currency is now available.');
    },
  );
}
