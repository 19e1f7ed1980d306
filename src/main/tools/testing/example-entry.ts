import { serveExample } from '../../example-server/serve.ts';

serveExample();
