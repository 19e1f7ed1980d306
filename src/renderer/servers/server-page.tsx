import { useState } from 'react';
import { useRemembered } from '../inspector/preferences.ts';
import { CopyButton } from '../ui/button.tsx';
import { PageHeader } from '../ui/page-header.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { FrameLog } from './frame-log.tsx';
import { LogSource } from './log-source.tsx';
import { OffersTab } from './offers-tab.tsx';
import { OutputLog } from './output-log.tsx';
import type { ServerRow } from './server-queries.ts';
import { addressOf, ConnectButton, DisconnectButton, StateLabel } from './server-state.tsx';
import { StatusTab } from './status-tab.tsx';

const TABS = [
  { value: 'status', label: 'Status' },
  { value: 'resources', label: 'Resources' },
  { value: 'prompts', label: 'Prompts' },
  { value: 'frames', label: 'JSON-RPC' },
  { value: 'output', label: 'Stderr' },
] as const;

export function ServerPage({ row }: { row: ServerRow }) {
  const { value: tab, onChange: setTab } = useRemembered('server', TABS);
  const [source, setSource] = useState<string>();
  return (
    <div className="tools-page server-page">
      <PageHeader
        title={row.id.server}
        details={
          <>
            <StateLabel row={row} />
            <code className="truncate">{addressOf(row.settings)}</code>
            <CopyButton text={addressOf(row.settings)} label="Copy where this server is" />
          </>
        }
      >
        {row.status && <DisconnectButton row={row} />}
        <ConnectButton row={row} isMain />
      </PageHeader>
      <Tabs label="About the server" choices={TABS} value={tab} onChange={setTab}>
        {tab === 'status' && <StatusTab row={row} />}
        {(tab === 'resources' || tab === 'prompts') && <OffersTab row={row} noun={tab} />}
        {(tab === 'frames' || tab === 'output') && (
          <LogSource
            row={row}
            chosen={source}
            onChoose={setSource}
            View={tab === 'frames' ? FrameLog : OutputLog}
          />
        )}
      </Tabs>
    </div>
  );
}
