import type { FormatId } from '../../shared/agent/agent.ts';
import { FORMAT_IDS, FORMATS } from '../../shared/formats/registry.ts';
import './format-table.css';

const TRAITS = [
  ['definedBy', 'Defined by'],
  ['parsedBy', 'Parsed by'],
  ['failsBy', 'Fails by'],
  ['injection', 'Injection'],
] as const;

export function FormatComparison({ chosen }: { chosen: FormatId }) {
  return (
    <details className="format-comparison">
      <summary>How the formats differ</summary>
      <table className="format-table" aria-label="How the formats differ">
        <thead>
          <tr>
            <td aria-hidden />
            {FORMAT_IDS.map((format) => (
              <th key={format} scope="col" data-marked={format === chosen}>
                {FORMATS[format].label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {TRAITS.map(([trait, label]) => (
            <tr key={label}>
              <th scope="row">{label}</th>
              {FORMAT_IDS.map((format) => (
                <td key={format} data-marked={format === chosen}>
                  {FORMATS[format].traits[trait]}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </details>
  );
}
