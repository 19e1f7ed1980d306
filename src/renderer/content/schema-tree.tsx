import { useMemo, useState } from 'react';
import type { JsonObject } from '../../shared/json.ts';
import { clip } from '../../shared/text.ts';
import { CopyButton } from '../ui/button.tsx';
import { Chevron, Paged } from './fold.tsx';
import { describeSchema, rootPlace, type SchemaNode, type SchemaPlace } from './schema-node.ts';
import { TextBlock } from './text-block.tsx';
import './schema-tree.css';

const FACT_LENGTH = 200;

interface Level {
  root: JsonObject;
  /** How many more levels start unfolded. */
  openLevels: number;
}

function Details({ node: { description, values, facts } }: { node: SchemaNode }) {
  return (
    <>
      {description && <TextBlock text={description} lines={4} prose />}
      {values.length + facts.length > 0 && (
        <div className="schema-facts">
          <Paged items={values} pageSize={16}>
            {(value, index) => (
              <code key={index} className="schema-value">
                {clip(value, FACT_LENGTH)}
              </code>
            )}
          </Paged>
          {facts.map((fact) => (
            <code key={fact}>{clip(fact, FACT_LENGTH)}</code>
          ))}
        </div>
      )}
    </>
  );
}

function Fields({ places, ...level }: Level & { places: SchemaPlace[] }) {
  return (
    <Paged items={places}>{(place, index) => <Field key={index} place={place} {...level} />}</Paged>
  );
}

function Field({ place, root, openLevels }: Level & { place: SchemaPlace }) {
  const node = useMemo(() => describeSchema(place, root), [place, root]);
  const [open, setOpen] = useState(openLevels > 0);
  const nested = node.children.length > 0;
  const head = (
    <>
      {place.isProperty ? <b>{place.label}</b> : <i>{place.label}</i>}
      <span className="schema-type">{node.type}</span>
      {place.required && <span className="schema-required">required</span>}
    </>
  );
  return (
    <div className="schema-field">
      {nested ? (
        <button
          type="button"
          className="schema-head"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          {head}
          <Chevron open={open} />
        </button>
      ) : (
        <div className="schema-head">{head}</div>
      )}
      <Details node={node} />
      {nested && open && (
        <div className="schema-children">
          <Fields places={node.children} root={root} openLevels={openLevels - 1} />
        </div>
      )}
    </div>
  );
}

export function SchemaTree({
  schema,
  openLevels = 2,
}: {
  schema: JsonObject;
  openLevels?: number;
}) {
  const node = useMemo(() => describeSchema(rootPlace(schema), schema), [schema]);
  return (
    <div className="schema-tree">
      <CopyButton
        floating="corner"
        text={() => JSON.stringify(schema, null, 2)}
        label="Copy this schema"
      />
      {!['object', 'any'].includes(node.type) && <span className="schema-type">{node.type}</span>}
      {node.children.length === 0 && <p className="absent">No named parameters</p>}
      <Fields places={node.children} root={schema} openLevels={openLevels} />
      <Details node={node} />
    </div>
  );
}
