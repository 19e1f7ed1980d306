import type { Step } from '../../shared/trace/step.ts';

/** The tool that the recording's model passes over. */
export const NEGLECTED_TOOL = 'get_weather';

export type Side = 'left' | 'right' | 'below';

export interface Stop {
  title: string;
  /** Backticks mark code. */
  text: string;
  /** A selector for what it points at, and the side of that on which its card goes. */
  target: string;
  side: Side;
  /** Names the main button, where "Next" would not say what it does. */
  action?: string;
  place:
    | {
        page: 'trace';
        step: string;
        /** The playhead goes to each in turn, at the recorded pace. Null is the trace's end. */
        times: readonly (number | null)[];
      }
    | { page: 'set-up'; step: string }
    | { page: 'verdict' };
}

function cast(steps: readonly Step[]) {
  const find = (test: (step: Step) => boolean): Step => {
    const step = steps.find(test);
    if (!step)
      throw new Error("The tour's recording has been changed. Delete it, and start again.");
    return step;
  };
  const call = find(({ name }) => name === 'build_climate_report');
  const wrongCall = find(({ name }) => name === 'search_web');
  return {
    discovery: find(({ kind }) => kind === 'discovery'),
    choice: find(({ id }) => id === call.parent),
    approval: find(({ kind, parent }) => kind === 'approval' && parent === call.id),
    call,
    wrongChoice: find(({ id }) => id === wrongCall.parent),
  };
}

const at = ({ id }: Step, ...times: (number | null)[]) =>
  ({ page: 'trace', step: id, times }) as const;

/** `steps` are the recording's, in order. */
export function tourStops(steps: readonly Step[]): Stop[] {
  const { discovery, choice, approval, call, wrongChoice } = cast(steps);
  return [
    {
      title: 'Discovery',
      text: 'This is a recorded run of the example agent, whose model is a built-in stand-in and not a language model. First the agent asks its MCP server for tools. Their names and descriptions are all that the model will know of them.',
      target: '.inspector',
      side: 'left',
      place: at(discovery, discovery.endedAt),
    },
    {
      title: 'Choice',
      text: 'The model reads the request and the tools, and chooses `build_climate_report`. The graph grows as the run is played, and any step in it opens in the inspector.',
      target: '.graph-pane',
      side: 'below',
      place: at(choice, choice.endedAt),
    },
    {
      title: 'Approval',
      text: 'This run was set to ask before every call, so it waits here. In a live run you read the arguments, then allow or deny the call.',
      target: '.inspector',
      side: 'left',
      place: at(approval, approval.startedAt),
    },
    {
      title: 'Call',
      text: 'The call goes to the server. Here are the arguments that the model wrote, with the description and schema that it wrote them from.',
      target: '.inspector',
      side: 'left',
      place: at(call, call.activeAt),
    },
    {
      title: 'Progress',
      text: 'The server reports its progress as it works. The timeline has every wait, and its playhead rewinds all the panes to any moment.',
      target: '.timeline-pane',
      side: 'right',
      place: at(call, ...call.progress.map((mark) => mark.at)),
    },
    {
      title: 'Result',
      text: 'The result goes back to the model, in exactly the words shown here. So far, so good.',
      target: '.inspector',
      side: 'left',
      place: at(call, call.endedAt),
    },
    {
      title: 'The wrong choice',
      text: 'Asked about an umbrella, the model called `search_web`. It passed over `get_weather`, whose whole description is “Get weather”. A description is a prompt, so try a better one on this very decision.',
      target: '.inspector',
      side: 'left',
      action: 'Try an edit',
      place: at(wrongChoice, null),
    },
    {
      title: 'A better description',
      text: 'One is filled in for `get_weather`: keep it, or write your own. The trial asks for the same decision many times, without and with the edit, and runs no tool.',
      target: '.trial-arms',
      side: 'right',
      action: 'Start the trial',
      place: { page: 'set-up', step: wrongChoice.id },
    },
    {
      title: 'The verdict',
      text: 'An edit counts as better only when the gain is too large to be chance. Save a proven edit to an agent, or keep the decision as a test. It works the same way on the traces of your own agent.',
      target: '.verdict-card',
      side: 'left',
      action: 'Finish',
      place: { page: 'verdict' },
    },
  ];
}
