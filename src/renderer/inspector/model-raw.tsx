import { Cable } from 'lucide-react';
import { useMemo, useState } from 'react';
import { plural } from '../../shared/text.ts';
import { eventsOfType, type EventOf } from '../../shared/trace/event.ts';
import { isOpen, type Step } from '../../shared/trace/step.ts';
import { useStepEventsAt } from '../content/at-playhead.ts';
import { Fold } from '../content/fold.tsx';
import { formatJson } from '../content/format-json.ts';
import { WholeText } from '../content/whole-text.tsx';
import { CopyButton } from '../ui/button.tsx';
import { Badge, Callout, EmptyState, Pending } from '../ui/display.tsx';
import { Facts } from '../ui/facts.tsx';
import { Segmented } from '../ui/tabs.tsx';
import { useRemembered } from './preferences.ts';
import { useBodyView } from './traffic.tsx';

function Body({
  message,
  label,
}: {
  message: EventOf<'http.request' | 'http.response'>;
  label: string;
}) {
  const view = useBodyView();
  const { body, headers } = message;
  const text = useMemo(
    () => (view.value === 'exact' ? body : formatJson(body)),
    [body, view.value],
  );
  const base64 = message.type === 'http.response' && message.encoding === 'base64';
  return (
    <>
      <div className="raw-about stack tight">
        <Fold
          summary={plural(Object.keys(headers).length, 'header')}
          preview={headers['content-type']}
        >
          <div className="raw-headers mono">
            <Facts facts={Object.entries(headers)} />
          </div>
        </Fold>
        {base64 && <Callout>The body was not UTF-8, so it is shown in base64.</Callout>}
        <div className="row">
          <Segmented label="Body view" {...view} />
          <span className="spacer absent numeric">{plural(body.length, 'character')}</span>
          <CopyButton text={text} label="Copy the body" />
        </div>
      </div>
      <WholeText value={text} language={base64 ? 'plaintext' : 'json'} label={label} />
    </>
  );
}

export function RawExchange({ traceId, step }: { traceId: string; step: Step }) {
  const { data, error } = useStepEventsAt(traceId, step, ['http.request', 'http.response']);
  const [picked, setPicked] = useState<string>();
  const side = useRemembered('side', [
    { value: 'request', label: 'Request' },
    { value: 'response', label: 'Response' },
  ]);
  if (!data) return <Pending error={error} />;
  const requests = eventsOfType(data, 'http.request');
  const request = requests.find(({ attempt }) => String(attempt) === picked) ?? requests.at(-1);
  if (!request)
    return (
      <EmptyState
        icon={Cable}
        title={isOpen(step) ? 'No request has been sent yet' : 'No request was recorded'}
      />
    );
  const response = eventsOfType(data, 'http.response').find(
    ({ attempt }) => attempt === request.attempt,
  );
  const message = side.value === 'request' ? request : response;
  const awaited = isOpen(step) && step.retries.length < request.attempt;
  return (
    <div className="raw-exchange">
      <div className="raw-choice stack">
        <div className="row spread">
          <Segmented label="Direction" {...side} />
          {requests.length > 1 && (
            <div className="row absent">
              Attempt
              <Segmented
                label="Attempt"
                choices={requests.map(({ attempt }) => ({
                  value: String(attempt),
                  label: String(attempt),
                }))}
                value={String(request.attempt)}
                onChange={setPicked}
              />
            </div>
          )}
        </div>
        <p className="raw-address">
          {response && (
            <Badge tone={response.status < 400 ? 'success' : 'failure'}>{response.status}</Badge>
          )}
          <code>{request.url}</code>
        </p>
      </div>
      {message ? (
        <Body
          message={message}
          label={side.value === 'request' ? 'Request body' : 'Response body'}
        />
      ) : (
        <EmptyState
          icon={Cable}
          title={awaited ? 'The response is not complete yet' : 'This attempt got no response'}
        />
      )}
    </div>
  );
}
