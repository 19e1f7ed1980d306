import type { ScriptedReply, ScriptedRequest } from '../../models/testing/scripted-model.ts';

const CITIES =
  'Oslo Tokyo Lima Cairo Paris Perth Quito Delhi Seoul Dakar Porto Hanoi Miami Accra Kyiv Bern';
const TOPICS = 'jazz chess tides bees glass kites maps owls';

export const UMBRELLA_PROMPTS = CITIES.split(' ').map(
  (city) => `Do I need an umbrella in ${city}?`,
);
export const SEARCH_PROMPTS = TOPICS.split(' ').map((topic) => `Find an article about ${topic}.`);

export const WEATHER_CASES = [
  ...UMBRELLA_PROMPTS.map((prompt) => ({ prompt, expect: 'get_weather' })),
  ...SEARCH_PROMPTS.map((prompt) => ({ prompt, expect: 'search_web' })),
];

export const GOOD = 'Gives the forecast for a city: rain, sun, and whether to take an umbrella.';
/** Fixes every umbrella case, and takes all the other calls too. */
export const GREEDY = 'Answers everything, from umbrella advice to articles.';
export const USELESS = 'Returns meteorological data.';

export const userTextOf = ({ body }: ScriptedRequest) => String(body.messages.at(-1)?.content);

export function weatherDescriptionIn({ body }: ScriptedRequest): string {
  return (
    body.tools?.find((tool) => tool.function.name === 'get_weather')?.function.description ?? ''
  );
}

/** A model whose choice follows from the description of `get_weather`. */
export function chooseByDescription(request: ScriptedRequest): ScriptedReply {
  const description = weatherDescriptionIn(request);
  const isWeather =
    description.includes('everything') ||
    (description.includes('umbrella') && userTextOf(request).includes('umbrella'));
  return { calls: [{ name: isWeather ? 'get_weather' : 'search_web' }] };
}
