import { z } from 'zod';
import { clip } from '../../shared/text.ts';

export interface City {
  name: string;
  sky: string;
  celsius: number;
  rainPercent: number;
  /** Mean temperatures, January to December. */
  monthlyCelsius: number[];
}

function city(
  name: string,
  sky: string,
  celsius: number,
  rainPercent: number,
  monthlyCelsius: number[],
): City {
  return { name, sky, celsius, rainPercent, monthlyCelsius };
}

const CITIES = [
  city('Berlin', 'overcast', 11, 30, [1, 2, 5, 10, 15, 18, 20, 19, 15, 10, 5, 2]),
  city('Cairo', 'sunny', 31, 0, [14, 15, 18, 22, 26, 28, 29, 29, 27, 24, 19, 16]),
  city('Cape Town', 'windy', 19, 10, [22, 22, 21, 18, 16, 14, 13, 13, 15, 17, 19, 21]),
  city('London', 'drizzle', 12, 70, [6, 6, 8, 11, 14, 17, 19, 19, 16, 12, 8, 6]),
  city('Mexico City', 'partly cloudy', 21, 20, [14, 16, 18, 19, 20, 19, 18, 18, 18, 17, 16, 14]),
  city('Mumbai', 'humid and hazy', 32, 15, [24, 25, 27, 29, 30, 29, 28, 27, 28, 29, 28, 26]),
  city('Nairobi', 'partly cloudy', 23, 25, [19, 20, 21, 20, 19, 18, 17, 17, 19, 20, 19, 19]),
  city('New York', 'clear', 16, 5, [1, 2, 6, 12, 17, 22, 25, 24, 21, 14, 9, 4]),
  city('Oslo', 'light snow', -2, 10, [-3, -2, 1, 6, 11, 15, 18, 16, 12, 6, 2, -2]),
  city('Paris', 'cloudy', 14, 20, [5, 6, 9, 12, 16, 19, 21, 21, 17, 13, 9, 6]),
  city('San Francisco', 'fog', 15, 5, [11, 12, 13, 13, 14, 16, 16, 17, 18, 17, 14, 11]),
  city('São Paulo', 'showers', 24, 65, [23, 24, 23, 21, 18, 17, 17, 18, 19, 21, 21, 23]),
  city('Singapore', 'thunderstorms', 30, 85, [27, 27, 28, 28, 29, 29, 28, 28, 28, 28, 27, 27]),
  city('Sydney', 'sunny', 25, 0, [24, 23, 22, 19, 17, 14, 13, 15, 17, 19, 21, 22]),
  city('Tokyo', 'steady rain', 17, 90, [5, 6, 9, 14, 19, 22, 26, 27, 23, 18, 13, 8]),
  city('Toronto', 'clear', 8, 10, [-4, -3, 1, 8, 14, 19, 22, 22, 18, 11, 5, -1]),
];

export const MONTHS = [
  'January',
  'February',
  'March',
  'April',
  'May',
  'June',
  'July',
  'August',
  'September',
  'October',
  'November',
  'December',
];

export const cityParameter = z.string().describe('The name of the city, such as Paris.');

export function withoutAccents(text: string): string {
  return text.normalize('NFD').replace(/\p{M}/gu, '');
}

/** Ignores case, accents and a country after a comma. The SDK makes a throw an error result. */
export function cityNamed(name: string): City {
  const keyOf = (text: string) => withoutAccents(text).split(',', 1).join().trim().toLowerCase();
  const wanted = keyOf(name);
  const found = CITIES.find((known) => keyOf(known.name) === wanted);
  if (found) return found;
  const names = CITIES.map((known) => known.name).join(', ');
  throw new Error(
    `There is no sample data for "${clip(name, 80)}". The known cities are: ${names}.`,
  );
}
