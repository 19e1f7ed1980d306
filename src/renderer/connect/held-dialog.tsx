import { useQuery } from '@tanstack/react-query';
import { useMemo, useState } from 'react';
import type { HeldRequest } from '../../shared/api/proxy-calls.ts';
import { isJsonObject, jsonOrNothing } from '../../shared/json.ts';
import { formatJson } from '../content/format-json.ts';
import { call } from '../data/client.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Callout, Pending } from '../ui/display.tsx';
import { Field, TextArea } from '../ui/fields.tsx';
import { useRelease } from './proxy-state.ts';

interface HeldDialogProps {
  request: HeldRequest;
  /** It stays open when the agent stops waiting, so that no typing is lost. */
  isHeld: boolean;
  onClose: () => void;
}

export function HeldDialog({ request: { id, reason }, isHeld, onClose }: HeldDialogProps) {
  const { data: sent, error } = useQuery({
    queryKey: ['held', id],
    queryFn: () => call('proxy.heldBody', { id }),
  });
  const shown = useMemo(() => sent && formatJson(sent), [sent]);
  const [typed, setTyped] = useState<string>();
  const body = typed === shown ? undefined : typed;
  const isBroken = body !== undefined && !isJsonObject(jsonOrNothing(body));
  const release = useRelease();
  const isOver = !isHeld || release.isPending;
  const footer = (
    <>
      <Button
        variant="danger"
        disabled={isOver}
        onClick={() => release.mutate({ id, action: 'refuse' }, { onSuccess: onClose })}
      >
        Refuse
      </Button>
      <span className="spacer" />
      <Button onClick={onClose}>{isHeld ? 'Keep holding' : 'Close'}</Button>
      <Button
        variant="primary"
        disabled={isOver || isBroken}
        onClick={() => release.mutate({ id, action: 'send', body }, { onSuccess: onClose })}
      >
        {body === undefined ? 'Send' : 'Send as changed'}
      </Button>
    </>
  );
  return (
    <Dialog
      size="wide"
      title="A held request"
      description={`${reason}.`}
      footer={footer}
      onClose={onClose}
    >
      {!isHeld && release.isIdle && (
        <Callout tone="warning">This request is no longer held.</Callout>
      )}
      {shown === undefined ? (
        <Pending error={error} />
      ) : (
        <Field
          label="Body"
          hint="If you change it, it is sent as you wrote it, with no edits in flight."
          error={isBroken ? 'This is not a JSON object.' : undefined}
        >
          {(control) => (
            <TextArea
              {...control}
              mono
              rows={22}
              spellCheck={false}
              value={typed ?? shown}
              onChange={setTyped}
            />
          )}
        </Field>
      )}
    </Dialog>
  );
}
