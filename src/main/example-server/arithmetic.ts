const MAX_EXPRESSION_LENGTH = 1000;
const MAX_DEPTH = 50;
const TOKEN =
  /(?:\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d*)?|\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|\*\*|[a-z]+|\S/giu;
const SPELLINGS = new Map([
  ['**', '^'],
  ['×', '*'],
  ['x', '*'],
  ['of', '*'],
  ['÷', '/'],
  ['−', '-'],
]);

/** Recursive descent, from the loosest binding to the tightest. */
class Parser {
  readonly #tokens: RegExpExecArray[];
  #position = 0;
  #depth = 0;

  constructor(expression: string) {
    this.#tokens = [...expression.matchAll(TOKEN)];
  }

  whole(): number {
    const value = this.#sum();
    if (this.#position < this.#tokens.length) throw this.#expected('an operator');
    return value;
  }

  #sum(): number {
    let value = this.#product();
    for (;;) {
      if (this.#take('+')) value = finite(value + this.#product());
      else if (this.#take('-')) value = finite(value - this.#product());
      else return value;
    }
  }

  #product(): number {
    let value = this.#signed();
    for (;;) {
      if (this.#take('*')) value = finite(value * this.#signed());
      else if (this.#take('/')) value = divide(value, this.#signed());
      else return value;
    }
  }

  // Every cycle in the grammar passes through here, so this one count bounds the stack.
  #signed(): number {
    if (++this.#depth > MAX_DEPTH) {
      throw new Error(`The expression nests more than ${MAX_DEPTH} levels deep.`);
    }
    let value: number;
    if (this.#take('-')) value = -this.#signed();
    else value = this.#take('+') ? this.#signed() : this.#power();
    this.#depth--;
    return value;
  }

  #power(): number {
    const operand = this.#operand();
    const base = this.#take('%') ? operand / 100 : operand;
    return this.#take('^') ? finite(base ** this.#signed()) : base;
  }

  #operand(): number {
    if (this.#take('(')) {
      const value = this.#sum();
      if (!this.#take(')')) throw this.#expected('")"');
      return value;
    }
    const text = this.#tokens[this.#position]?.[0] ?? '';
    if (!/^\.?\d/.test(text)) throw this.#expected('a number');
    this.#position++;
    return finite(Number(text.replaceAll(',', '')));
  }

  #take(symbol: string): boolean {
    const text = this.#tokens[this.#position]?.[0].toLowerCase() ?? '';
    if ((SPELLINGS.get(text) ?? text) !== symbol) return false;
    this.#position++;
    return true;
  }

  #expected(what: string): Error {
    const token = this.#tokens[this.#position];
    const found = token ? `"${token[0]}" at character ${token.index + 1}` : 'the end';
    return new Error(`Expected ${what} but found ${found}. Use numbers, + - * / ^ % and brackets.`);
  }
}

function divide(dividend: number, divisor: number): number {
  if (divisor === 0) throw new Error('Cannot divide by zero.');
  return finite(dividend / divisor);
}

function finite(value: number): number {
  if (Number.isNaN(value)) throw new Error('The result is not a real number.');
  if (!Number.isFinite(value)) throw new Error('The result is too large.');
  return value;
}

export function evaluate(expression: string): number {
  if (expression.length > MAX_EXPRESSION_LENGTH) {
    throw new Error(`The expression is longer than ${MAX_EXPRESSION_LENGTH} characters.`);
  }
  const value = new Parser(expression).whole();
  // Fifteen digits hide binary rounding, so 0.1 + 0.2 is 0.3.
  return Number.isInteger(value) ? value : Number(value.toPrecision(15));
}
