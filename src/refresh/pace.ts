const FIRST_RETRY_MS = 30_000;
const LONGEST_BACKOFF_MS = 3_600_000;

/** How long to wait after a refresh. `failures` counts those in a row, this one included. */
export function restAfter({
  intervalMs,
  tookMs,
  failures,
}: {
  intervalMs: number;
  tookMs: number;
  failures: number;
}): number {
  // The interval runs from start to start, but a slow source always gets some rest.
  if (failures === 0) return Math.max(intervalMs / 4, intervalMs - tookMs);
  const backoff = 2 ** (failures - 1);
  // A failure that is quickly met is tried again soon. One that comes late in a long load is not worth repeating often.
  return Math.max(
    Math.min(intervalMs, FIRST_RETRY_MS * backoff),
    Math.min(LONGEST_BACKOFF_MS, tookMs * Math.min(backoff, 8)),
  );
}
