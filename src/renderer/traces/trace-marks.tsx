import { CircleAlert, TriangleAlert } from 'lucide-react';
import { plural } from '../../shared/text.ts';
import type { TraceSummary } from '../../shared/trace/summary.ts';
import { Badge } from '../ui/display.tsx';
import './trace-marks.css';

const SOURCES = {
  sample: { label: 'Sample', title: 'A recording that came with Loopscope' },
  import: { label: 'Imported', title: 'Imported from a file' },
  proxy: { label: 'Proxy', title: 'Recorded between your agent and its model' },
  otlp: { label: 'OTLP', title: 'Received as OpenTelemetry spans' },
  tap: { label: 'Tap', title: 'Recorded between an MCP client and its server' },
};

export function SourceBadge({ trace: { source } }: { trace: TraceSummary }) {
  if (source === 'run') return null;
  return <Badge title={SOURCES[source].title}>{SOURCES[source].label}</Badge>;
}

export function FindingCounts({ trace, worded }: { trace: TraceSummary; worded?: boolean }) {
  const counts = [
    { count: trace.errors, noun: 'error', tone: 'failure', icon: CircleAlert },
    { count: trace.warnings, noun: 'warning', tone: 'warning', icon: TriangleAlert },
  ];
  return counts
    .filter(({ count }) => count > 0)
    .map(({ count, noun, tone, icon: Icon }) => (
      <span key={noun} className="finding-count" data-tone={tone} title={plural(count, noun)}>
        <Icon aria-hidden />
        {worded ? (
          plural(count, noun)
        ) : (
          <>
            <span aria-hidden>{count}</span>
            <span className="visually-hidden">{plural(count, noun)}</span>
          </>
        )}
      </span>
    ));
}
