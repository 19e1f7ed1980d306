import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { Plus, Trash2 } from 'lucide-react';
import { useId, useState } from 'react';
import type { PricedModel } from '../../shared/tokens/cost.ts';
import { call } from '../data/client.ts';
import { DERIVED_KEY } from '../data/use-derived.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Callout, Pending } from '../ui/display.tsx';
import { FieldError, Input } from '../ui/fields.tsx';
import { BLANK, draftsOf, overridesOf, RATE_LABELS, type Draft } from './price-drafts.ts';

const COLUMNS: [field: keyof Draft, label: string, placeholder: string][] = [
  ['model', 'Model', ''],
  ['address', 'Address', 'Any address'],
  ['input', RATE_LABELS.input, ''],
  ['cachedInput', RATE_LABELS.cachedInput, 'As input'],
  ['cacheWrite', RATE_LABELS.cacheWrite, 'As input'],
  ['output', RATE_LABELS.output, ''],
];

function Rows({ drafts, onChange }: { drafts: Draft[]; onChange: (drafts: Draft[]) => void }) {
  return (
    <>
      <div className="price-rows">
        {COLUMNS.map(([field, label]) => (
          <span key={field} className="absent" aria-hidden>
            {label}
          </span>
        ))}
        <span />
        {drafts.map((draft, index) => (
          <div key={index} role="group" aria-label={`Price ${index + 1}`}>
            {COLUMNS.map(([field, label, placeholder]) => (
              <Input
                key={field}
                aria-label={label}
                placeholder={placeholder}
                inputMode={field in RATE_LABELS ? 'decimal' : 'text'}
                mono
                value={draft[field]}
                onChange={(text) => onChange(drafts.with(index, { ...draft, [field]: text }))}
              />
            ))}
            <IconButton
              icon={Trash2}
              label="Remove this price"
              onClick={() => onChange(drafts.toSpliced(index, 1))}
            />
          </div>
        ))}
      </div>
      <div>
        <Button icon={Plus} onClick={() => onChange([...drafts, BLANK])}>
          Add a price
        </Button>
      </div>
    </>
  );
}

interface PricesDialogProps {
  /** Those of the open trace, which are offered for pricing. */
  models: readonly PricedModel[];
  onClose: () => void;
}

export function PricesDialog({ models, onClose }: PricesDialogProps) {
  const formId = useId();
  const client = useQueryClient();
  const { data: saved, error } = useQuery({
    queryKey: ['prices'],
    queryFn: () => call('prices.list', {}),
    gcTime: 0,
  });
  const [typed, setTyped] = useState<Draft[]>();
  const offered = draftsOf(saved?.overrides ?? [], models);
  const drafts = typed ?? (offered.length > 0 ? offered : [BLANK]);
  const save = useMutation({
    mutationFn: async () => call('prices.save', { overrides: overridesOf(drafts) }),
    onSuccess() {
      void client.invalidateQueries({ queryKey: [DERIVED_KEY] });
      onClose();
    },
  });
  const isReadable = saved?.problem === null;
  return (
    <Dialog
      title="Your prices"
      description="In US dollars for a million tokens. They take the place of the bundled list prices, in every trace. A row without prices is not kept."
      size="wide"
      onClose={onClose}
      footer={
        <>
          <span className="spacer absent truncate" title={saved?.path}>
            {saved && `Kept in ${saved.path}`}
          </span>
          <Button onClick={onClose}>Cancel</Button>
          <Button
            variant="primary"
            type="submit"
            form={formId}
            disabled={!isReadable}
            busy={save.isPending}
          >
            Save
          </Button>
        </>
      }
    >
      {!saved && <Pending error={error} />}
      {saved?.problem && <Callout tone="warning">{saved.problem} Mend the file first.</Callout>}
      {isReadable && (
        <form
          id={formId}
          className="stack"
          onSubmit={(event) => {
            event.preventDefault();
            save.mutate();
          }}
        >
          <Rows drafts={drafts} onChange={setTyped} />
          {save.error && <FieldError>{save.error.message}</FieldError>}
        </form>
      )}
    </Dialog>
  );
}
