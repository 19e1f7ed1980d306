import { LockKeyhole, LoaderCircle } from 'lucide-react';
import { ProxyBanner } from '../connect/proxy-banner.tsx';
import { useConnection } from '../data/client.ts';
import { ExportDialog } from '../export/export-dialog.tsx';
import { useView } from '../state/view.ts';
import { TourGuide } from '../tour/tour.tsx';
import { Boundary } from '../ui/boundary.tsx';
import { EmptyState } from '../ui/display.tsx';
import { Split } from '../ui/split.tsx';
import { useDrawer } from '../state/drawer.ts';
import { AppCommands } from './app-commands.tsx';
import { FileDrop } from './file-drop.tsx';
import { PAGES } from './pages.tsx';
import { Sidebar } from './sidebar.tsx';
import { useDesktopMenu } from './desktop.ts';
import { useDocumentTitle } from './use-document-title.ts';
import './app.css';

const RAIL_WIDTH_PX = 56;

function Locked() {
  useDocumentTitle('Locked');
  return (
    <EmptyState icon={LockKeyhole} title="This page needs Loopscope's token">
      Open the whole address that <code>loopscope serve</code> printed, with the part that starts{' '}
      <code>#token=</code>. The token keeps other pages from reading your traces or starting your
      tools.
    </EmptyState>
  );
}

function Page() {
  const page = useView((view) => view.page);
  const trace = useView((view) => view.trace);
  const { Main } = PAGES[page];
  return (
    <Boundary key={`${page} ${trace}`}>
      <Main />
    </Boundary>
  );
}

export function App() {
  const connection = useConnection((state) => state.connection);
  const narrow = useDrawer((state) => state.narrow);
  useDesktopMenu();
  if (connection === 'locked') return <Locked />;
  return (
    <div className="app">
      {connection === 'lost' && (
        <output className="connection-banner row" data-tone="warning">
          <LoaderCircle className="spinning" aria-hidden />
          <strong>Loopscope is not answering.</strong>
          Start it again, and this page will reconnect.
        </output>
      )}
      <ProxyBanner />
      <Split
        name="sidebar"
        side="left"
        size={296}
        minSize={256}
        minRest={560}
        fixedSize={narrow ? RAIL_WIDTH_PX : undefined}
        pane={<Sidebar />}
      >
        <main>
          <Page />
        </main>
      </Split>
      <AppCommands />
      <TourGuide />
      <FileDrop />
      <ExportDialog />
    </div>
  );
}
