import type { Canvas, Colour, Point } from './canvas.ts';

const GLYPH_WIDTH = 6;
const GLYPH_HEIGHT = 8;
const ADVANCE = 8.4;

/** Each glyph is a few pen strokes, and each stroke a run of x and y digits on a 6 by 8 grid. */
const GLYPHS: Record<string, string> = {
  A: '083068 1555',
  B: '08004051534404 445465675808',
  C: '6150200206285867',
  D: '00406266480800',
  E: '60000868 0454',
  F: '600008 0454',
  G: '61502002062858676444',
  H: '0008 6068 0464',
  I: '3038 1050 1858',
  J: '505738281807',
  K: '0008 6005 2468',
  L: '000868',
  M: '0800356068',
  N: '08006860',
  O: '204062664828060220',
  P: '08005061645505',
  Q: '204062664828060220 4668',
  R: '08005061635404 3468',
  S: '615010010314546567581807',
  T: '0060 3038',
  U: '000628486660',
  V: '003860',
  W: '0018335860',
  X: '0068 6008',
  Y: '003460 3438',
  Z: '00600868',
  '0': '204051574828171120',
  '1': '123038',
  '2': '11204051531858',
  '3': '11204051534434 445557482817',
  '4': '48400666',
  '5': '501014445557482817',
  '6': '5140201117284857554414',
  '7': '105028',
  '8': '24131120405153442415172848575544',
  '9': '1728485751402011132454',
  '-': '1454',
  '°': '203041423323121120',
};

interface TextStyle {
  heightPx: number;
  colour: Colour;
  align: 'left' | 'centre' | 'right';
}

/** Writes in capitals, centred on `y`. A character with no glyph is a space. */
export function drawText(canvas: Canvas, text: string, [x, y]: Point, style: TextStyle): void {
  const scale = style.heightPx / GLYPH_HEIGHT;
  const widthPx = ((text.length - 1) * ADVANCE + GLYPH_WIDTH) * scale;
  const left = x - widthPx * { left: 0, centre: 0.5, right: 1 }[style.align];
  const top = y - style.heightPx / 2;
  Array.from(text.toUpperCase()).forEach((character, index) => {
    for (const stroke of GLYPHS[character]?.split(' ') ?? []) {
      const points = Array.from(stroke.matchAll(/(\d)(\d)/g), ([, column, row]): Point => [
        left + (index * ADVANCE + Number(column)) * scale,
        top + Number(row) * scale,
      ]);
      canvas.path(points, scale * 1.1, style.colour);
    }
  });
}
