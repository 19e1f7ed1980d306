import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { evaluate } from './arithmetic.ts';
import { READ_ONLY, textResult } from './results.ts';

export function addCalculator(server: McpServer): void {
  server.registerTool(
    'calculator',
    {
      description:
        'Calculate the value of an arithmetic expression: add, subtract, multiply, divide, percent and powers.',
      inputSchema: z.object({
        expression: z.string().describe('The expression, such as (2 + 3) ^ 2 or 15% of 80.'),
      }),
      annotations: READ_ONLY,
    },
    ({ expression }) => textResult(`${expression.trim()} = ${evaluate(expression)}`),
  );
}
