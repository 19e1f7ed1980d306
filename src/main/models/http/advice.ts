interface Cause {
  statuses?: readonly number[];
  /** In the server's body. Servers agree on the words more than on the status. */
  words?: RegExp;
  /** Set when waiting would not help, whatever the status says. */
  isLasting?: true;
  advice: string;
}

/** The first that fits is given. */
const CAUSES: readonly Cause[] = [
  {
    words:
      /insufficient_quota|insufficient (?:balance|credit)|credit balance is too low|billing_error/i,
    statuses: [402],
    isLasting: true,
    advice: "The account is out of credit. Add some on the provider's billing page.",
  },
  {
    statuses: [429],
    words: /rate.?limit/i,
    advice:
      "That is a rate limit. Wait a little and run again, send fewer requests at once, or raise the model's retries.",
  },
  {
    words:
      /context.?(?:length|window|size)|context is full|prompt is too long|input is too long|too many (?:input )?tokens|maximum number of tokens|request_too_large|reduce the length/i,
    statuses: [413],
    isLasting: true,
    advice:
      "The conversation does not fit the model's context. The Tokens tab shows what fills it: hide tools, shorten their results, or use a larger context.",
  },
  {
    statuses: [401],
    words:
      /(?:invalid|incorrect|valid).(?:x-)?api.?key|api.?key.(?:is )?(?:not valid|invalid)|authentication_error/i,
    isLasting: true,
    advice:
      "Check the API key: enter this provider's key on the Agents page, or set the variable that apiKeyEnv names.",
  },
  {
    words:
      /not supported[^"]*\/v1\/chat\/completions|use [^"]{0,20}\/v1\/responses|only supported in v1\/responses/i,
    advice:
      'This model needs the Responses API. Choose it on the Agents page, or set "api": "responses".',
  },
  {
    words:
      /model_not_found|invalid.model|unknown model|not a valid model|DeploymentNotFound|"model: |\bmodels?\b.{0,120}(?:not found|not exist|decommissioned)/i,
    isLasting: true,
    advice:
      'The server does not know this model. Check its name: "List models" on the Agents page shows those that it has.',
  },
  {
    statuses: [403],
    advice: 'Check the API key, and that its account may use this model.',
  },
  {
    statuses: [404, 405],
    advice:
      "Check the model's name, the address (most end in /v1), and that the server speaks the API that is chosen.",
  },
  {
    words: /tool_use_failed/,
    advice:
      'The server refused the call that the model wrote. The Raw tab has it as failed_generation.',
  },
  {
    words: /does not support tools|enable-auto-tool-choice|--jinja/i,
    isLasting: true,
    advice: 'Native tool calling is not available here, so choose one of the two text formats.',
  },
  {
    words:
      /un(?:supported|known|recognized).{0,10}(?:parameter|argument|value)|extra inputs are not/i,
    advice: "Remove that from the model's parameters, or spell it as this API does.",
  },
  {
    statuses: [500, 502, 503, 504, 529],
    words: /overloaded|server_error/i,
    advice: 'The server is down or overloaded. Run again later, or look at its log or status page.',
  },
];

/** What went wrong in plain words, with the fix. Undefined when the cause is not a known one. */
export function causeOf(status: number | undefined, body: string): Cause | undefined {
  const start = body.slice(0, 4000);
  return CAUSES.find(
    ({ statuses, words }) => statuses?.some((each) => each === status) || words?.test(start),
  );
}
