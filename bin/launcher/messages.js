/** A set-up step failed. The message says what to do, and is shown with no stack. */
export class SetupError extends Error {}

/**
 * Standard output belongs to the command, which may be printing JSON.
 * @param {string} message
 */
export function say(message) {
  process.stderr.write(`loopscope: ${message}\n`);
}
