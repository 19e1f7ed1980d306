import { memo, useState, type KeyboardEvent } from 'react';
import type { Sample } from '../../shared/experiment/record.ts';
import { choiceLabel, kindOfChoice } from '../trials/choice.tsx';

const MAX_LARGE_MARKS = 60;

interface MarkProps {
  sample: Sample;
  expect: string | null;
  isOpen: boolean;
  isTabStop: boolean;
  onOpen: (sample: Sample) => void;
}

const Mark = memo(function Mark({ sample, expect, isOpen, isTabStop, onOpen }: MarkProps) {
  const isInvalid = sample.argumentsValid === false;
  const name = `Sample ${sample.repeat + 1}: ${choiceLabel(sample.choice)}${isInvalid ? ', invalid arguments' : ''}`;
  return (
    <button
      type="button"
      className="sample-mark"
      data-choice={kindOfChoice(sample.choice, expect)}
      data-invalid={isInvalid}
      data-repeat={sample.repeat}
      aria-label={name}
      aria-current={isOpen}
      title={`${name}\n${sample.label}`}
      tabIndex={isTabStop ? 0 : -1}
      onClick={() => onOpen(sample)}
    />
  );
});

/** The mark that a key leads to, in rows that wrap with the card's width. */
function markAfter(key: string, from: HTMLElement, marks: HTMLElement[]): HTMLElement | undefined {
  const inLine = (list: HTMLElement[], offset: number) => list[list.indexOf(from) + offset];
  const column = () => marks.filter(({ offsetLeft }) => offsetLeft === from.offsetLeft);
  if (key === 'ArrowRight' || key === 'ArrowLeft')
    return inLine(marks, key === 'ArrowLeft' ? -1 : 1);
  if (key === 'ArrowDown' || key === 'ArrowUp') return inLine(column(), key === 'ArrowUp' ? -1 : 1);
  if (key === 'Home') return marks[0];
  return key === 'End' ? marks.at(-1) : undefined;
}

interface SampleMarksProps {
  /** Of one arm. */
  samples: readonly Sample[];
  planned: number;
  expect: string | null;
  open: Sample | null;
  onOpen: (sample: Sample) => void;
}

/** One mark for each planned request. The group is one tab stop, and the arrows move in it. */
export function SampleMarks({ samples, planned, expect, open, onOpen }: SampleMarksProps) {
  const [visited, setVisited] = useState<number>();
  const byRepeat = new Map(samples.map((sample) => [sample.repeat, sample]));
  const tabStop = visited ?? Math.min(...byRepeat.keys());
  function move(event: KeyboardEvent<HTMLElement>) {
    if (!(event.target instanceof HTMLElement)) return;
    const marks = [...event.currentTarget.querySelectorAll('button')];
    const next = markAfter(event.key, event.target, marks);
    if (!next) return;
    event.preventDefault();
    next.focus();
    if (open) next.click();
  }
  return (
    <div
      role="toolbar"
      className="sample-marks"
      data-small={planned > MAX_LARGE_MARKS}
      aria-label="Samples"
      onKeyDown={move}
      onFocus={({ target }) => setVisited(Number(target.dataset.repeat))}
    >
      {Array.from({ length: planned }, (_, repeat) => {
        const sample = byRepeat.get(repeat);
        if (!sample) return <span key={repeat} className="sample-mark" />;
        const state = { isOpen: sample === open, isTabStop: repeat === tabStop };
        return <Mark key={repeat} sample={sample} expect={expect} onOpen={onOpen} {...state} />;
      })}
    </div>
  );
}
