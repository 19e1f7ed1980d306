import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { FindingQuery } from '../../shared/api/contract.ts';
import { kindOf } from '../../shared/findings/registry.ts';
import { call } from '../data/client.ts';
import { Select } from '../ui/fields.tsx';
import './findings.css';

const BY_SEVERITY: { label: string; query: FindingQuery }[] = [
  { label: 'All traces', query: {} },
  { label: 'With errors', query: { severity: 'error' } },
  { label: 'With errors or warnings', query: { severity: 'warning' } },
];

interface FindingFilterProps {
  value: FindingQuery;
  onChange: (value: FindingQuery) => void;
}

export const isFiltering = ({ finding, severity }: FindingQuery) => Boolean(finding ?? severity);

/** Offers the codes that some trace has, and nothing while no trace has a finding. */
export function FindingFilter({ value, onChange }: FindingFilterProps) {
  const { data: found = [] } = useQuery({
    queryKey: ['traces', 'finding-codes'],
    queryFn: () => call('traces.findingCodes', {}),
    placeholderData: keepPreviousData,
  });
  if (found.length === 0 && !isFiltering(value)) return null;
  const { finding } = value;
  const gone =
    finding && !found.some(({ code }) => code === finding) ? [{ code: finding, traces: 0 }] : [];
  const byCode = [...found, ...gone]
    .map(({ code, traces }) => ({
      label: `${kindOf(code).title} (${traces})`,
      query: { finding: code },
    }))
    .toSorted((a, b) => a.label.localeCompare(b.label));
  const choices = [...BY_SEVERITY, ...byCode].map((choice) => ({
    ...choice,
    value: JSON.stringify(choice.query),
  }));
  return (
    <div className="finding-filter" data-active={isFiltering(value)}>
      <Select
        aria-label="Filter by finding"
        choices={choices}
        value={JSON.stringify(value)}
        onChange={(picked) =>
          onChange(choices.find((choice) => choice.value === picked)?.query ?? {})
        }
      />
    </div>
  );
}
