/** Passes news on at most once in this time, and not before it has passed, so that a quick job stays quiet. */
export function everyFew<T>(milliseconds: number, tell: (news: T) => void): (news: T) => void {
  let toldAt = performance.now();
  return (news) => {
    if (performance.now() - toldAt < milliseconds) return;
    toldAt = performance.now();
    tell(news);
  };
}
