// Draws the sample collection's pictures.
import { PNG } from 'pngjs';

const [WIDTH, HEIGHT] = [720, 540];
const HORIZON = 0.46;
const PALETTES = {
  painting: { high: '#6f9bb3', low: '#f3d9ae', sun: '#fff6dc', sea: '#2f5d6b', land: '#3b4636', sail: '#a2462c' },
  print: { high: '#d9d4c5', low: '#f2eee2', sun: '#fffdf6', sea: '#6d737a', land: '#23262b', sail: '#3d4148' },
  photograph: { high: '#bfa47c', low: '#efe0c0', sun: '#faf1dc', sea: '#7d6242', land: '#3d2c1b', sail: '#56402a' },
};

const channels = (colour) => [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
const mix = (a, b, share) => a.map((value, at) => value + (b[at] - value) * share);
// Bands of colour keep the files small.
const banded = (share, bands) => Math.round(share * bands) / bands;

/** A PNG of boats off a headland. `variant` moves them about. */
export function seascape(kind, variant) {
  const { high, low, sun, sea, land, sail } = Object.fromEntries(
    Object.entries(PALETTES[kind]).map(([name, colour]) => [name, channels(colour)]),
  );
  const sunX = 0.2 + ((variant * 0.37) % 0.4);
  const boats = [0, 1, 2].map((at) => ({
    x: 0.12 + ((variant * 0.13 + at * 0.23) % 0.6),
    y: HORIZON + 0.03 + at * 0.085,
    size: 0.05 + at * 0.055,
  }));

  function colourAt(x, y) {
    for (const boat of boats.toReversed()) {
      const [across, up] = [(x - boat.x) / boat.size, (boat.y - y) / boat.size];
      if (up < 0 && up > -0.16 && Math.abs(across) < 0.62 + up) return land;
      if (up > 0.06 && up < 1.3 - (across > 0 ? 2.3 : -3) * across && Math.abs(across) > 0.015) return sail;
    }
    if (y < HORIZON && y > HORIZON - 0.07 * Math.sqrt(Math.max(0, x - 0.7) / 0.3)) return land;
    if (y < HORIZON && y > 0.27 && Math.abs(x - 0.9) < 0.004 + (y - 0.22) * 0.06) return y < 0.29 ? sail : sun;
    if (y < HORIZON) return Math.hypot(x - sunX, y - 0.3) < 0.05 ? sun : mix(high, low, banded(y / HORIZON, 14));
    const isGlint = Math.abs(x - sunX) < 0.03 + 0.035 * Math.sin(y * 260) + (y - HORIZON) * 0.12;
    return mix(sea, low, banded(0.75 - y, 24) + (isGlint ? 0.22 : 0));
  }

  const png = new PNG({ width: WIDTH, height: HEIGHT });
  for (let pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
    const [x, y] = [(pixel % WIDTH) / WIDTH, Math.floor(pixel / WIDTH) / WIDTH];
    const half = 0.5 / WIDTH;
    const smooth = mix(colourAt(x, y), colourAt(x + half, y + half), 0.5);
    png.data.set([...smooth.map(Math.round), 255], pixel * 4);
  }
  return PNG.sync.write(png, { colorType: 2 });
}
