import { useQuery } from '@tanstack/react-query';
import { PackageOpen, RotateCw } from 'lucide-react';
import { useState, type SubmitEvent } from 'react';
import type { Passage } from '../../shared/catalogue/server-details.ts';
import { textOf } from '../../shared/trace/message.ts';
import { Attachments } from '../content/attachments.tsx';
import { Paged } from '../content/fold.tsx';
import { Parts } from '../content/parts.tsx';
import { TextBlock } from '../content/text-block.tsx';
import { Button, CopyButton, IconButton } from '../ui/button.tsx';
import { Callout, EmptyState, Loading } from '../ui/display.tsx';
import { Input, TextField } from '../ui/fields.tsx';

const PASSAGE_LINES = 40;

/** A resource, a resource template or a prompt. */
export interface Offer {
  /** Its address or name. */
  key: string;
  title: string;
  description: string | null | undefined;
  inputs: { name: string; description?: string | null; required?: boolean | null }[];
  fetch(values: Record<string, string>): Promise<Passage[]>;
}

function Passages({ passages }: { passages: readonly Passage[] }) {
  if (passages.length === 0) return <p className="well absent">The server gave nothing.</p>;
  return (
    <Paged items={passages}>
      {({ heading, content, attachments }, index) => (
        <section key={index} className="stack" aria-label={heading}>
          {content.length > 0 && (
            <>
              <h3 className="offer-heading truncate">{heading}</h3>
              <div className="well copyable">
                <Parts parts={content} lines={PASSAGE_LINES} />
                <CopyButton floating="corner" text={textOf(content)} label="Copy the text" />
              </div>
            </>
          )}
          <Attachments list={attachments} />
        </section>
      )}
    </Paged>
  );
}

function OfferView({ offer, verb }: { offer: Offer; verb: string }) {
  const [values, setValues] = useState<ReadonlyMap<string, string>>(new Map());
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: ['server-offer', verb, offer.key],
    queryFn: () => offer.fetch(Object.fromEntries([...values].filter(([, value]) => value !== ''))),
    enabled: offer.inputs.length === 0,
    gcTime: 0,
  });
  function submit(event: SubmitEvent) {
    event.preventDefault();
    void refetch();
  }
  return (
    <div className="offer stack">
      <form className="stack" aria-label={offer.title} onSubmit={submit}>
        <div className="row">
          <h2 className="truncate">{offer.title}</h2>
          <code className="faint truncate spacer">{offer.key !== offer.title && offer.key}</code>
          <Button type="submit" variant="primary" disabled={isFetching}>
            {verb}
          </Button>
        </div>
        {offer.description && <TextBlock text={offer.description} lines={6} prose />}
        <div className="offer-inputs">
          {offer.inputs.map(({ name, description, required }) => (
            <TextField
              key={name}
              label={required ? `${name} (required)` : name}
              hint={description}
              required={required === true}
              value={values.get(name) ?? ''}
              onChange={(value) => setValues(new Map(values).set(name, value))}
            />
          ))}
        </div>
      </form>
      {error && (
        <Callout tone="failure">
          <TextBlock text={error.message} prose />
        </Callout>
      )}
      {data && !error && <Passages passages={data} />}
      {!data && isFetching && <Loading />}
    </div>
  );
}

interface OfferBrowserProps {
  /** In the plural. */
  noun: string;
  verb: string;
  offers: readonly Offer[];
  warnings: readonly string[];
  onRefresh: () => void;
}

/** A list beside the chosen one. Nothing is fetched until it is chosen. */
export function OfferBrowser({ noun, verb, offers, warnings, onRefresh }: OfferBrowserProps) {
  const [filter, setFilter] = useState('');
  const [chosenKey, choose] = useState<string>();
  const chosen = offers.find(({ key }) => key === chosenKey);
  const shown = offers.filter(({ key, title }) =>
    `${key}\n${title}`.toLowerCase().includes(filter.trim().toLowerCase()),
  );
  if (offers.length === 0 && warnings.length === 0) {
    return (
      <EmptyState icon={PackageOpen} title={`The server offers no ${noun}`}>
        <Button icon={RotateCw} onClick={onRefresh}>
          List {noun} again
        </Button>
      </EmptyState>
    );
  }
  return (
    <div className="offers">
      <div className="offer-list stack">
        <div className="row">
          <Input
            aria-label={`Filter ${noun}`}
            placeholder="Filter"
            value={filter}
            onChange={setFilter}
          />
          <IconButton icon={RotateCw} label={`List ${noun} again`} onClick={onRefresh} />
        </div>
        {warnings.map((warning) => (
          <Callout key={warning} tone="warning">
            {warning}
          </Callout>
        ))}
        <fieldset aria-label={`The server's ${noun}`}>
          <Paged items={shown} pageSize={100}>
            {({ key, title }, index) => (
              <button
                key={index}
                type="button"
                aria-pressed={key === chosenKey}
                onClick={() => choose(key)}
              >
                <span className="truncate">{title}</span>
                {key !== title && <code className="faint truncate">{key}</code>}
              </button>
            )}
          </Paged>
          {offers.length > 0 && shown.length === 0 && <p className="absent">Nothing matches.</p>}
        </fieldset>
      </div>
      {chosen ? (
        <OfferView key={chosen.key} offer={chosen} verb={verb} />
      ) : (
        <EmptyState
          icon={PackageOpen}
          title={offers.length === 0 ? `No ${noun} were listed` : `Choose one of the ${noun}`}
        />
      )}
    </div>
  );
}
