import { otlpTraceId } from '../agent-spans.ts';
import { freePort, LOOPBACK, postJson, postTraces, startPeer } from './peer-process.ts';
import type { App, Screens } from './subject.ts';

/** The pin is that of its own container. With the SDK's 1.46 it does not start. */
const PACKAGE = { name: 'arize-phoenix', version: '20.26.1', pins: ['opentelemetry-sdk==1.45.0'] };
/** The default project's id in GraphQL. */
const PROJECT = btoa('Project:1');

/** `phoenix serve`, except that gRPC listens on loopback, for which Phoenix has no setting. */
const SERVE = `
from grpc.aio._server import Server
bind = Server.add_insecure_port
Server.add_insecure_port = lambda server, _: bind(server, "${LOOPBACK}:0")
from phoenix.server.main import main
main()`;

const SETTINGS = {
  PHOENIX_HOST: LOOPBACK,
  PHOENIX_TELEMETRY_ENABLED: 'false',
  PHOENIX_ALLOW_EXTERNAL_RESOURCES: 'false',
  // No measure needs these, and they cost time and memory.
  PHOENIX_DISABLE_AGENT_ASSISTANT: 'true',
  PHOENIX_ENABLE_MCP_SERVER: 'false',
  PHOENIX_ALLOWED_SANDBOX_PROVIDERS: 'NONE',
};

async function askProject<Project>(origin: string, fields: string): Promise<Project> {
  const query = `{ node(id: "${PROJECT}") { ... on Project { ${fields} } } }`;
  type Answer = { data: { node: Project }; errors?: unknown };
  const { data, errors } = await postJson<Answer>(`${origin}/graphql`, { query });
  if (errors) throw new Error(`Phoenix answered ${JSON.stringify(errors)}`);
  return data.node;
}

async function search(origin: string, word: string): Promise<number> {
  const filter = JSON.stringify(`'${word}' in input.value or '${word}' in output.value`);
  type Found = { spans: { edges: { node: { context: { traceId: string } } }[] } };
  const { spans } = await askProject<Found>(
    origin,
    `spans(first: 100, filterCondition: ${filter}) {
      edges { node { context { traceId } output { truncatedValue } } }
    }`,
  );
  return new Set(spans.edges.map(({ node }) => node.context.traceId)).size;
}

const screensAt = (origin: string): Screens => ({
  homeUrl: `${origin}/projects`,
  homeControl: `a[href*="/projects/${PROJECT}"]`,
  traceUrl: async () => `${origin}/projects/${PROJECT}/traces/${otlpTraceId(0)}`,
  stepNames: '[data-testid=trace-tree] .span-node__heading',
  details: '[role=dialog] [role=tabpanel]',
  mostSteps: 1000,
});

export const phoenix: App = {
  name: `Phoenix ${PACKAGE.version}`,
  async start(folder) {
    const port = await freePort();
    const origin = `http://${LOOPBACK}:${port}`;
    const server = await startPeer({
      package: PACKAGE,
      args: ['-c', SERVE, 'serve'],
      env: { ...SETTINGS, PHOENIX_PORT: String(port), PHOENIX_WORKING_DIR: folder },
      folder,
      healthUrl: `${origin}/healthz`,
    });
    return {
      ...server,
      screens: screensAt(origin),
      send: (body) => postTraces(origin, body),
      async hasAll({ traces, spans }) {
        type Counts = { traceCount: number; recordCount: number };
        const counts = await askProject<Counts>(origin, 'traceCount recordCount');
        return counts.traceCount === traces && counts.recordCount === spans;
      },
      search: (word) => search(origin, word),
    };
  },
};
