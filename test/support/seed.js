/** For the property tests. A failure names the seed that repeats it. */
export const SEED = process.env.SEED === 'random' ? Date.now() % 2 ** 31 : Number(process.env.SEED ?? 20_240_611);
