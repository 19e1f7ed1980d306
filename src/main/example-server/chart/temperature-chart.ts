import { MONTHS, withoutAccents, type City } from '../cities.ts';
import { Canvas, type Colour, type Point } from './canvas.ts';
import { drawText } from './lettering.ts';

const WIDTH = 960;
const HEIGHT = 540;
const PLOT = { left: 100, right: 912, top: 150, bottom: 460 };
const TICK_CELSIUS = 10;
const PAPER: Colour = [17, 24, 39];
const RULE: Colour = [42, 52, 71];
const MUTED: Colour = [148, 163, 184];
const INK: Colour = [241, 245, 249];
const LABEL = { heightPx: 12, colour: MUTED };

/** Blue at freezing, amber at 30 °C. */
function colourOf(celsius: number): Colour {
  const warmth = Math.min(1, Math.max(0, celsius / 30));
  const mix = (cold: number, warm: number) => cold + (warm - cold) * warmth;
  return [mix(56, 255), mix(189, 170), mix(248, 50)];
}

export function drawTemperatureChart({ name, monthlyCelsius }: City): Buffer {
  const canvas = new Canvas(WIDTH, HEIGHT, PAPER);
  const lowest = Math.floor(Math.min(0, ...monthlyCelsius) / TICK_CELSIUS) * TICK_CELSIUS;
  const highest = Math.ceil(Math.max(...monthlyCelsius) / TICK_CELSIUS) * TICK_CELSIUS;
  const yOf = (celsius: number) =>
    Math.round(PLOT.bottom - ((celsius - lowest) / (highest - lowest)) * (PLOT.bottom - PLOT.top));
  const xOf = (month: number) =>
    PLOT.left + ((month + 0.5) / MONTHS.length) * (PLOT.right - PLOT.left);

  drawText(canvas, withoutAccents(name), [48, 56], { heightPx: 26, colour: INK, align: 'left' });
  drawText(canvas, 'Mean temperature in °C', [48, 96], { ...LABEL, align: 'left' });
  drawText(canvas, 'Sample data', [PLOT.right, 56], { ...LABEL, align: 'right' });
  for (let celsius = lowest; celsius <= highest; celsius += TICK_CELSIUS) {
    const y = yOf(celsius);
    canvas.line([PLOT.left, y], [PLOT.right, y], 1, RULE);
    drawText(canvas, `${celsius}°`, [PLOT.left - 14, y], { ...LABEL, align: 'right' });
  }
  MONTHS.forEach((month, index) => {
    drawText(canvas, month.slice(0, 3), [xOf(index), PLOT.bottom + 34], {
      ...LABEL,
      align: 'centre',
    });
  });

  const pointOf = (celsius: number, month: number): Point => [xOf(month), yOf(celsius)];
  canvas.path(monthlyCelsius.map(pointOf), 3, MUTED);
  monthlyCelsius.forEach((celsius, month) => {
    const point = pointOf(celsius, month);
    const [x, y] = point;
    canvas.line([x, yOf(0)], point, 2, RULE);
    canvas.line(point, point, 24, PAPER);
    canvas.line(point, point, 16, colourOf(celsius));
    drawText(canvas, String(celsius), [x, y - 28], { heightPx: 14, colour: INK, align: 'centre' });
  });
  return canvas.toPng();
}
