import { armLetter } from './draft-plan.ts';

export function ArmLetter({ index }: { index: number }) {
  return (
    <span className="arm-letter" data-baseline={index === 0} aria-hidden>
      {armLetter(index)}
    </span>
  );
}
