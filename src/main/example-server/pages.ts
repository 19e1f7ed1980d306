export interface Page {
  title: string;
  text: string;
}

export const PAGES: Page[] = [
  {
    title: 'Where to buy an umbrella in Tokyo',
    text: 'Most convenience stores sell a clear plastic umbrella for about 700 yen.',
  },
  {
    title: 'What to see in Tokyo',
    text: 'Start at Senso-ji temple, then walk from the Meiji shrine to Shibuya crossing.',
  },
  {
    title: 'What to bring to Japan',
    text: 'Pack some cash, a small towel, and shoes that are easy to slip off.',
  },
  {
    title: 'What to see in Paris',
    text: 'Book the Louvre ahead, and climb Montmartre early, before the crowds.',
  },
  {
    title: 'What to buy in Paris',
    text: 'The stalls along the Seine sell old books and prints; street markets sell cheese.',
  },
  {
    title: 'Free museums in London',
    text: 'The British Museum and Tate Modern let you see their main collections for free.',
  },
  {
    title: 'A day in New York',
    text: 'Walk the High Line, see Central Park, and cross the Brooklyn Bridge at dusk.',
  },
  {
    title: 'What to bring to Oslo in winter',
    text: 'Pack wool layers, boots with a good grip, and a reflector for dark afternoons.',
  },
  {
    title: 'Where to eat in Singapore',
    text: 'Hawker centres serve cheap food all day. Try chicken rice or laksa.',
  },
  {
    title: 'Beaches and walks in Sydney',
    text: 'Take the ferry to Manly, or follow the cliffs from Bondi to Coogee.',
  },
  {
    title: 'What to see in Cairo',
    text: 'Visit the pyramids of Giza in the morning, and buy spices at Khan el-Khalili.',
  },
  {
    title: 'Packing for a long flight',
    text: 'Bring an empty water bottle, earplugs, a charger and a plug adapter.',
  },
];
