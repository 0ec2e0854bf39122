import { expect, test } from 'vitest';
import { parsed, work } from '@/test/definitions';
import { cameraFor, directionFor } from './camera';
import { layOut } from './layout';

const chain = (length) =>
  parsed(Array.from({ length }, (_, n) => work(`S${n}`, n ? { [`S${n - 1}`]: 'Succeeded' } : {}))).steps;
const [DESKTOP, PHONE] = [1100, 360].map((width) => ({ width, maxHeight: 600 }));

test('a chain runs across a desktop and down a phone', () =>
  expect([DESKTOP, PHONE].map((room) => directionFor(chain(4), new Set(), room))).toEqual(['LR', 'TB']));

test.each(['S0', 'S25', 'S39'])('a graph too large to read whole keeps %s in sight', (name) => {
  const drawing = layOut(chain(40), new Set(), 'LR');
  const { fits, viewport } = cameraFor(drawing, DESKTOP, name);
  const { x, width } = drawing.boxes.find(({ step }) => step.name === name);
  expect(fits).toBe(false);
  expect(viewport.x + x * viewport.zoom).toBeGreaterThan(0);
  expect(viewport.x + (x + width) * viewport.zoom).toBeLessThan(DESKTOP.width);
});
