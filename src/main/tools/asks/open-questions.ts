import type { Answer, Question } from '../../../shared/asks/question.ts';
import { InputError } from '../../../shared/errors.ts';
import type { AskForServer } from './host.ts';

/** Servers' questions that wait for the app's user. They are kept here, so a reload loses none. */
export class OpenQuestions {
  readonly #open = new Map<string, { question: Question; resolve(answer: Answer): void }>();

  readonly ask: AskForServer = ({ step, question }, lapsed) =>
    new Promise((resolve) => {
      this.#open.set(step, { question, resolve });
      lapsed.addEventListener('abort', () => this.#open.delete(step));
    });

  /** A form with faults stays open, and they are returned. */
  async answer(step: string, answer: Answer) {
    const { formFaults } = await import('./form-faults.ts');
    const open = this.#open.get(step);
    if (!open) throw new InputError('The server is no longer waiting for this answer.');
    const { question, resolve } = open;
    const isFilled = answer.action === 'accept' && question.kind === 'form';
    const faults = isFilled ? formFaults(question.schema, answer.content) : [];
    if (faults.length === 0) {
      this.#open.delete(step);
      resolve(answer);
    }
    return faults;
  }
}
