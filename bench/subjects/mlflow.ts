import { otlpTraceId } from '../agent-spans.ts';
import { freePort, LOOPBACK, postJson, postTraces, startPeer } from './peer-process.ts';
import type { App, Screens } from './subject.ts';

const PACKAGE = { name: 'mlflow', version: '3.18.2' };
const EXPERIMENT = '0';

const SETTINGS = {
  MLFLOW_DISABLE_TELEMETRY: 'true',
  // Or it downloads prices.
  MLFLOW_MODEL_CATALOG_URI: '',
  // No measure needs jobs, and their runners take most of its memory.
  MLFLOW_SERVER_ENABLE_JOB_EXECUTION: 'false',
};

async function count(origin: string, view: 'TRACES' | 'SPANS', metric: string): Promise<number> {
  type Answer = { data_points?: { values: { COUNT: number } }[] };
  const answer = await postJson<Answer>(`${origin}/api/3.0/mlflow/traces/metrics`, {
    experiment_ids: [EXPERIMENT],
    view_type: view,
    metric_name: metric,
    aggregations: [{ aggregation_type: 'COUNT' }],
  });
  return answer.data_points?.[0]?.values.COUNT ?? 0;
}

async function search(origin: string, word: string): Promise<number> {
  const answer = await postJson<{ traces?: unknown[] }>(`${origin}/api/3.0/mlflow/traces/search`, {
    locations: [{ type: 'MLFLOW_EXPERIMENT', mlflow_experiment: { experiment_id: EXPERIMENT } }],
    // The case-sensitive form is the quicker.
    filter: `trace.text LIKE '%${word}%'`,
    max_results: 50,
  });
  return answer.traces?.length ?? 0;
}

function screensAt(origin: string): Screens {
  const homeUrl = `${origin}/#/experiments/${EXPERIMENT}/traces`;
  return {
    homeUrl,
    homeControl: `a[href*="/experiments/${EXPERIMENT}/traces"]`,
    traceUrl: async () => `${homeUrl}?selectedEvaluationId=tr-${otlpTraceId(0)}`,
    stepNames: '[data-testid^=span-title-row]',
    details: '[role=dialog] [role=tabpanel]',
    // Some of these calls make the server look for a local model server.
    blockedUrls: ['*/mlflow/assistant/*'],
  };
}

export const mlflow: App = {
  name: `MLflow ${PACKAGE.version}`,
  async start(folder) {
    const port = await freePort();
    const origin = `http://${LOOPBACK}:${port}`;
    const flags = `--host ${LOOPBACK} --port ${port} --workers 1 --backend-store-uri sqlite:///mlflow.db`;
    const server = await startPeer({
      package: PACKAGE,
      args: ['-m', 'mlflow', 'server', ...flags.split(' ')],
      env: SETTINGS,
      folder,
      healthUrl: `${origin}/health`,
    });
    return {
      ...server,
      screens: screensAt(origin),
      send: (body) => postTraces(origin, body, { 'x-mlflow-experiment-id': EXPERIMENT }),
      hasAll: async ({ traces, spans }) =>
        (await count(origin, 'SPANS', 'span_count')) === spans &&
        (await count(origin, 'TRACES', 'trace_count')) === traces,
      search: (word) => search(origin, word),
    };
  },
};
