/** Passes a count on at most once in this time, and not before it has passed, so that a quick job stays quiet. */
export function everyFew(milliseconds: number, tell: (count: number) => void): (count: number) => void {
  let toldAt = performance.now();
  return (count) => {
    if (performance.now() - toldAt < milliseconds) return;
    toldAt = performance.now();
    tell(count);
  };
}
