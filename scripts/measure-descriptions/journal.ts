import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync, truncateSync } from 'node:fs';
import { dirname } from 'node:path';

/** Each request with its answer, a line apiece. A request that is here is never sent again. */
export class Journal {
  readonly #path: string;
  readonly #answers = new Map<string, unknown>();

  constructor(path: string) {
    this.#path = path;
    mkdirSync(dirname(path), { recursive: true });
    if (!existsSync(path)) return;
    const bytes = readFileSync(path);
    // A crash can leave half a line.
    const whole = bytes.subarray(0, bytes.lastIndexOf('\n') + 1);
    truncateSync(path, whole.length);
    for (const line of whole.toString().split('\n').filter(Boolean)) {
      const { key, answer } = JSON.parse(line);
      this.#answers.set(key, answer);
    }
  }

  async once<Answer>(request: object, send: () => Promise<Answer>): Promise<Answer> {
    const key = createHash('sha256').update(JSON.stringify(request)).digest('hex');
    if (this.#answers.has(key)) return this.#answers.get(key) as Answer;
    const answer = await send();
    appendFileSync(this.#path, `${JSON.stringify({ key, request, answer })}\n`);
    this.#answers.set(key, answer);
    return answer;
  }
}
