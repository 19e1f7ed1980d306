import { CircleDot } from 'lucide-react';
import { useState } from 'react';
import { breakpointFor, describeBreakpoint } from '../../shared/debug/breakpoint.ts';
import type { Step } from '../../shared/trace/step.ts';
import { useAction } from '../data/use-action.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { BreakpointsDialog } from './breakpoints-dialog.tsx';
import { isSet, toggleBreakpoint, useBreakpoints } from './breakpoints.ts';
import './breakpoints.css';

/** Opens the list, and counts those that are switched on. */
export function BreakpointsButton({ steps = [] }: { steps?: readonly Step[] }) {
  const [isOpen, setOpen] = useState(false);
  const active = useBreakpoints().data?.filter(({ enabled }) => enabled) ?? [];
  const called = () => steps.filter(({ kind }) => kind === 'tool').map(({ name }) => name);
  return (
    <>
      <Button
        variant="quiet"
        icon={CircleDot}
        aria-label={active.length > 0 ? `Breakpoints: ${active.length} on` : 'Breakpoints'}
        title={active.map(describeBreakpoint).join('\n') || 'Stop a run where you choose'}
        data-breaks={active.length > 0}
        onClick={() => setOpen(true)}
      >
        <span className="breakpoints-word">Breakpoints</span>
        {active.length > 0 && <span className="breakpoint-count numeric">{active.length}</span>}
      </Button>
      {isOpen && (
        <BreakpointsDialog toolNames={[...new Set(called())]} onClose={() => setOpen(false)} />
      )}
    </>
  );
}

/** Sets or clears the breakpoint before this tool, or before every model call. */
export function BreakpointToggle({ step }: { step: Step }) {
  const { data = [] } = useBreakpoints();
  const toggle = useAction(toggleBreakpoint);
  const wanted = breakpointFor(step);
  if (!wanted) return null;
  const breaks = isSet(data, wanted);
  return (
    <IconButton
      icon={CircleDot}
      label={`Break before ${wanted.tool ?? 'every model call'}`}
      shortcut="F9"
      aria-pressed={breaks}
      data-breaks={breaks}
      onClick={() => toggle.mutate(wanted)}
    />
  );
}
