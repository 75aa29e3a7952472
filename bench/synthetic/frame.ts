import jpeg from 'jpeg-js';
import { distance, type Point } from './world.js';

export const FRAME_SIZE = 96;
const METRES_ACROSS = 40;

/** A top-down JPEG of the floor: the goal in green, the trail in grey and the robot in blue. */
export function drawFrame(goal: Point, trail: Point[]): Buffer {
  const data = Buffer.alloc(FRAME_SIZE * FRAME_SIZE * 4);
  const metres = (pixel: number): number => (pixel / FRAME_SIZE - 0.5) * METRES_ACROSS;
  for (let pixel = 0; pixel < FRAME_SIZE * FRAME_SIZE; pixel++) {
    const [column, row] = [pixel % FRAME_SIZE, Math.floor(pixel / FRAME_SIZE)];
    const here: Point = [metres(column), -metres(row)];
    let colour = column % 12 === 0 || row % 12 === 0 ? [214, 218, 224] : [238, 240, 243];
    if (distance(here, goal) < 3) colour = [140, 210, 170];
    if (trail.some((point) => distance(here, point) < 0.6)) colour = [110, 118, 130];
    if (distance(here, trail.at(-1) ?? [0, 0]) < 1.3) colour = [20, 100, 200];
    data.set([...colour, 255], pixel * 4);
  }
  return jpeg.encode({ data, width: FRAME_SIZE, height: FRAME_SIZE }, 85).data;
}
