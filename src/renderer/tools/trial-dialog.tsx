import { editOver, isEmptyEdit } from '../../shared/agent/apply-edit.ts';
import { qualifiedName } from '../../shared/agent/offer-tools.ts';
import { UNKNOWN_SERVER, type ToolOffer } from '../../shared/catalogue/entries.ts';
import { openTrial } from '../trials/open-trial.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Pending } from '../ui/display.tsx';
import { KindIcon } from '../ui/step-icons.tsx';
import { useOffers } from './catalogue-queries.ts';
import { useDraftEdit } from './tool-drafts.ts';
import type { ToolRow } from './tool-rows.ts';

export function TrialDialog({ row, onClose }: { row: ToolRow; onClose: () => void }) {
  const { data: offers, error } = useOffers(row);
  const { edit } = useDraftEdit(row);

  function open({ traceId, step, edit: seen }: ToolOffer) {
    // That trace may have had a namesake on another server.
    const editKey = row.server === UNKNOWN_SERVER ? row.name : qualifiedName(row);
    const laid = editOver(row.definition, seen, edit);
    const edits = isEmptyEdit(laid) ? undefined : { [editKey]: laid };
    openTrial({ traceId, step, edits, tool: editKey });
  }

  return (
    <Dialog
      title="Choose a decision to try"
      description={`These model calls were offered ${row.name}. A trial samples one again, as it was and with what the editor now holds. No tool runs.`}
      onClose={onClose}
      footer={<Button onClick={onClose}>Cancel</Button>}
    >
      {!offers && <Pending error={error} />}
      {offers?.length === 0 && (
        <p className="well absent">
          No recorded model call was offered this tool. Run an agent that has it first.
        </p>
      )}
      {offers?.map((offer) => (
        <button
          key={`${offer.traceId} ${offer.step}`}
          type="button"
          className="step-link"
          onClick={() => open(offer)}
        >
          <KindIcon kind="model" />
          <span className="step-link-text">
            <b className="truncate">{offer.title}</b>
            <span className="faint truncate">
              Model call {offer.number}
              {offer.outcome && ` · ${offer.outcome}`}
            </span>
          </span>
        </button>
      ))}
    </Dialog>
  );
}
