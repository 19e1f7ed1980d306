import { Download, Moon, Sun } from 'lucide-react';
import { fileStem } from '../../../shared/export/file-stem.ts';
import { TRACE_FILE_EXTENSION } from '../../../shared/trace/trace-file.ts';
import { useCommands } from '../../commands/use-commands.ts';
import { ConversationPane } from '../../conversation/conversation-pane.tsx';
import { saveFile } from '../../data/save-file.ts';
import { FindingsPane, findingTotal } from '../../findings/findings-pane.tsx';
import { GraphPane } from '../../graph/graph-pane.tsx';
import { InspectorPane } from '../../inspector/inspector-pane.tsx';
import { RemarksView } from '../../remarks/remarks-view.tsx';
import type { PaneProps } from '../../state/pane.ts';
import { useTheme, useThemeChoice } from '../../state/theme.ts';
import { selectStep, useView } from '../../state/view.ts';
import { TimelinePane } from '../../timeline/timeline-pane.tsx';
import { Problem, TraceFacts, TraceTotals } from '../../traces/trace-facts.tsx';
import { useAutomaticSelection } from '../../traces/use-automatic-selection.ts';
import { Boundary } from '../../ui/boundary.tsx';
import { IconButton } from '../../ui/button.tsx';
import { Callout } from '../../ui/display.tsx';
import { Split } from '../../ui/split.tsx';
import { Tabs } from '../../ui/tabs.tsx';
import type { OpenedFile } from './file-source.ts';
import '../../traces/trace-page.css';
import './viewer.css';

const PANES = { graph: GraphPane, conversation: ConversationPane, findings: FindingsPane };

const showView = (view: keyof typeof PANES) => useView.setState({ view });

interface ViewerProps {
  file: OpenedFile;
  /** The trace file as it stands in the page. */
  text: string;
}

function Header({ file: { trace, wasLive }, text }: ViewerProps) {
  const other = useTheme() === 'dark' ? 'light' : 'dark';
  return (
    <header className="trace-header">
      <div className="row">
        <h1 className="viewer-title">
          <span className="truncate">{trace.title}</span>
        </h1>
        <span className="spacer" />
        <span className="viewer-mark faint">Exported from Loopscope</span>
        <div className="trace-header-icons">
          <IconButton
            icon={other === 'dark' ? Moon : Sun}
            label={`Use the ${other} theme`}
            onClick={() => useThemeChoice.setState({ choice: other })}
          />
          <IconButton
            icon={Download}
            label="Save the trace, to open in Loopscope"
            onClick={() => saveFile({ fileName: fileStem(trace) + TRACE_FILE_EXTENSION, text })}
          />
        </div>
      </div>
      <div className="trace-about">
        <TraceFacts trace={trace} />
        <RemarksView note={trace.note} tags={trace.tags} />
      </div>
      {wasLive ? (
        <Callout>This trace was exported while it ran, and ends where the run then stood.</Callout>
      ) : (
        <Problem trace={trace} />
      )}
    </header>
  );
}

function Views(pane: PaneProps) {
  const view = useView(({ view }) =>
    view === 'conversation' || view === 'findings' ? view : 'graph',
  );
  const Pane = PANES[view];
  return (
    <Tabs
      label="Views"
      choices={[
        { value: 'graph', label: 'Graph' },
        { value: 'conversation', label: 'Conversation' },
        { value: 'findings', label: 'Findings', count: findingTotal(pane.trace) },
      ]}
      value={view}
      onChange={showView}
      actions={<TraceTotals trace={pane.trace} />}
    >
      <Boundary>
        <Pane {...pane} />
      </Boundary>
    </Tabs>
  );
}

/** A trace's page with no core behind it. Without `onEditTool`, the panes offer no action. */
export function Viewer(props: ViewerProps) {
  const pane = { trace: props.file.trace, steps: props.file.steps };
  const step = useView((view) => view.step);
  useAutomaticSelection(pane);
  useCommands({
    'view.graph': () => showView('graph'),
    'view.conversation': () => showView('conversation'),
    'view.findings': () => showView('findings'),
    'step.clear': () => selectStep(null),
  });
  const inspector = (
    <Boundary resetKey={step}>
      <InspectorPane {...pane} />
    </Boundary>
  );
  const timeline = (
    <Boundary>
      <TimelinePane {...pane} />
    </Boundary>
  );
  return (
    <main className="viewer">
      <Split name="inspector" side="right" size="35%" minSize={300} minRest={380} pane={inspector}>
        <Header {...props} />
        <Split name="timeline" side="bottom" size={220} minSize={96} minRest={200} pane={timeline}>
          <Views {...pane} />
        </Split>
      </Split>
    </main>
  );
}
