import { writeFileSync } from 'node:fs';
import { z } from 'zod';
import { installPath } from '../src/main/install-paths.ts';
import { agentSchema } from '../src/shared/agent/agent.ts';

const schema = z.toJSONSchema(agentSchema, { io: 'input' });
writeFileSync(
  installPath('resources', 'agent.schema.json'),
  `${JSON.stringify(schema, null, 2)}\n`,
);
