import { useMutation } from '@tanstack/react-query';
import { showError } from '../ui/toast.tsx';

/** Something that the user asks the core to do. A refusal is shown as a notice. */
export function useAction<Input = void, Output = unknown>(act: (input: Input) => Promise<Output>) {
  return useMutation({ mutationFn: (input: Input) => act(input), onError: showError });
}
