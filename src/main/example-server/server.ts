import { McpServer } from '@modelcontextprotocol/server';
import { addCalculator } from './calculator.ts';
import { addClimateTools } from './climate-tools.ts';
import { addNoteTools } from './note-tools.ts';
import { addSearchTool } from './search-tool.ts';
import { addTravelTools } from './travel-tools.ts';
import { addWeatherTool } from './weather-tool.ts';

export function createExampleServer(): McpServer {
  const server = new McpServer(
    { name: 'loopscope-example', version: '1.0.0' },
    { capabilities: { tools: { listChanged: true } } },
  );
  addWeatherTool(server);
  addSearchTool(server);
  addCalculator(server);
  addClimateTools(server);
  addNoteTools(server);
  addTravelTools(server);
  return server;
}
