import { ArrowRight } from 'lucide-react';
import { mixUpsOf, type Matrix } from '../../shared/suite/scores.ts';
import { plural } from '../../shared/text.ts';
import { Paged } from '../content/fold.tsx';
import { choiceLabel, ChoiceName } from '../trials/choice.tsx';

const MAX_COLUMNS = 30;
/** The tint of a cell, in percent: for next to none of its row, and for all of it. */
const TINT = { least: 10, most: 34 };

export const fitsGrid = ({ columns }: Matrix) => columns.length <= MAX_COLUMNS;

export interface Cell {
  expected: string;
  choice: string;
}

interface MatrixProps {
  matrix: Matrix;
  chosen: Cell | null;
  onChoose: (cell: Cell | null) => void;
}

interface CountProps extends Omit<MatrixProps, 'matrix'> {
  cell: Cell;
  count: number;
  share: number;
}

function Count({ cell, count, share, chosen, onChoose }: CountProps) {
  const { expected, choice } = cell;
  const isChosen = chosen?.expected === expected && chosen.choice === choice;
  const label = `Expected ${choiceLabel(expected)}, chose ${choiceLabel(choice)}: ${plural(count, 'sample')}`;
  const tint = TINT.least + share * (TINT.most - TINT.least);
  return (
    <button
      type="button"
      className="matrix-count numeric"
      data-tone={expected === choice ? 'success' : 'failure'}
      style={{ background: `color-mix(in srgb, var(--hue) ${tint}%, transparent)` }}
      aria-label={label}
      aria-pressed={isChosen}
      title={label}
      onClick={() => onChoose(isChosen ? null : cell)}
    >
      {count}
    </button>
  );
}

/** The cells off the diagonal, largest first. */
export function MixUps({ matrix, ...choosing }: MatrixProps) {
  const mixUps = mixUpsOf(matrix);
  return (
    <div className="matrix-list stack">
      {mixUps.length === 0 && <p className="faint">No sample went to the wrong tool.</p>}
      <Paged items={mixUps} pageSize={6}>
        {({ count, ...cell }, index) => (
          <p key={index} className="row">
            <Count cell={cell} count={count} share={0} {...choosing} />
            <ChoiceName choice={cell.expected} />
            <ArrowRight aria-label="went to" />
            <ChoiceName choice={cell.choice} />
          </p>
        )}
      </Paged>
    </div>
  );
}

/** A row for each expected tool, and a column for each chosen one. A cell filters the cases. */
export function ConfusionMatrix({ matrix, ...choosing }: MatrixProps) {
  const { columns, rows } = matrix;
  if (!fitsGrid(matrix)) return <MixUps matrix={matrix} {...choosing} />;
  return (
    <div className="matrix">
      <table aria-label="Expected against chosen">
        <thead>
          <tr>
            <td className="faint">
              chosen →<br />
              expected ↓
            </td>
            {columns.map((choice) => (
              <th key={choice} scope="col">
                <ChoiceName choice={choice} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ expected, total, counts }) => (
            <tr key={expected}>
              <th scope="row">
                <ChoiceName choice={expected} />
              </th>
              {columns.map((choice) => {
                const count = counts.get(choice);
                return (
                  <td key={choice} data-diagonal={choice === expected}>
                    {count && (
                      <Count
                        cell={{ expected, choice }}
                        count={count}
                        share={count / total}
                        {...choosing}
                      />
                    )}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
