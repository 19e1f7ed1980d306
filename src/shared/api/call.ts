import { z } from 'zod';

export const id = z.string().min(1);
export const path = z.string().min(1);
export const nothing = z.object({});

export interface Call {
  input: z.ZodType;
  output: z.ZodType;
}

export function call<Input extends z.ZodType, Output extends z.ZodType>(
  input: Input,
  output: Output,
) {
  return { input, output };
}
