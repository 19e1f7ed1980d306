import { Disc3, Pause, Pencil, Play, Waypoints, type LucideIcon } from 'lucide-react';
import { useState } from 'react';
import type { HeldRequest } from '../../shared/api/proxy-calls.ts';
import { clip, plural } from '../../shared/text.ts';
import { TextButton } from '../content/fold.tsx';
import { navigate } from '../state/view.ts';
import { Button } from '../ui/button.tsx';
import { HeldDialog } from './held-dialog.tsx';
import { useProxyState, useRelease, useSwitch } from './proxy-state.ts';
import './proxy-banner.css';

function Notice({ icon: Icon, text }: { icon: LucideIcon; text: string }) {
  return (
    <span className="proxy-notice row" title={text}>
      <Icon aria-hidden />
      <span className="truncate">{text}</span>
    </span>
  );
}

function Held({ held }: { held: readonly HeldRequest[] }) {
  const [open, setOpen] = useState<HeldRequest | null>(null);
  const release = useRelease();
  const [first] = held;
  return (
    <>
      {first && (
        <section className="proxy-banner row" aria-label="Held requests" data-tone="warning">
          <Pause aria-hidden />
          <output>
            <strong>{plural(held.length, 'request')} held</strong>
          </output>
          <span className="spacer muted truncate">{first.reason}</span>
          <Button onClick={() => navigate({ trace: first.traceId, step: first.step })}>
            Show the trace
          </Button>
          <Button onClick={() => setOpen(first)}>Review…</Button>
          <Button
            variant="primary"
            icon={Play}
            busy={release.isPending}
            onClick={() => release.mutate({ id: first.id, action: 'send' })}
          >
            Continue
          </Button>
        </section>
      )}
      {open && (
        <HeldDialog
          request={open}
          isHeld={held.some(({ id }) => id === open.id)}
          onClose={() => setOpen(null)}
        />
      )}
    </>
  );
}

/** On every page, for as long as the proxy does more than pass requests on. */
export function ProxyBanner() {
  const { data: state } = useProxyState();
  const flip = useSwitch();
  if (!state) return null;
  const { edits, hold, replay, held } = state;
  const edited = state.appliesEdits ? edits.map(({ tool }) => tool) : [];
  const isOn = edited.length > 0 || hold !== 'off' || replay !== null;
  return (
    <>
      {isOn && (
        <section className="proxy-banner row" aria-label="Proxy switches" data-tone="accent">
          <Waypoints aria-hidden />
          <strong>The proxy is</strong>
          {edited.length > 0 && (
            <Notice icon={Pencil} text={`editing ${clip(edited.join(', '), 80)} in flight`} />
          )}
          {hold !== 'off' && (
            <Notice
              icon={Pause}
              text={hold === 'every' ? 'holding every request' : 'holding at breakpoints'}
            />
          )}
          {replay && <Notice icon={Disc3} text="answering from a recording" />}
          <span className="spacer" />
          <TextButton onClick={() => navigate({ page: 'connect' })}>Settings</TextButton>
          <TextButton
            onClick={() => flip.mutate({ appliesEdits: false, hold: 'off', replay: null })}
          >
            Switch off
          </TextButton>
        </section>
      )}
      <Held held={held} />
    </>
  );
}
