import { useMemo } from 'react';
import { create } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import type { Step } from '../../shared/trace/step.ts';
import { selectStep, useView } from '../state/view.ts';
import { foldRows, foldsBeside, nestSteps, type Nested } from './step-tree.ts';

const NONE: ReadonlySet<string> = new Set();

/** By trace, the groups that the user has folded. */
const useFolds = create<ReadonlyMap<string, ReadonlySet<string>>>(() => new Map());

export const canFold = ({ step, children }: Nested) => step.kind === 'group' && children.length > 0;

export function toggleFold(traceId: string, { step, foldedSteps }: Nested): void {
  const folded = new Set(useFolds.getState().get(traceId));
  if (foldedSteps) folded.delete(step.id);
  else folded.add(step.id);
  selectStep(step.id);
  useFolds.setState((folds) => new Map(folds).set(traceId, folded), true);
}

/** The steps in tree order, without what is folded away. */
export function useRows(traceId: string, steps: readonly Step[]): readonly Nested[] {
  const folded = useFolds((folds) => folds.get(traceId) ?? NONE);
  const shut = useView(useShallow((view) => foldsBeside(steps, folded, view.step)));
  return useMemo(() => foldRows(nestSteps(steps), new Set(shut)), [steps, shut]);
}
