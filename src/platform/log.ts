/** As much of the process log as the parts need. */
export interface Log {
  info(message: string): void;
  warn(message: string): void;
  error(message: string): void;
}

/** Passes on the lines that the previous call did not have, so that a lasting state is logged once. */
export function onlyNews(write: (line: string) => void): (lines: string[]) => void {
  let known = new Set<string>();
  return (lines) => {
    const current = new Set(lines);
    for (const line of current) if (!known.has(line)) write(line);
    known = current;
  };
}
