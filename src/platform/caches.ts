/** What a cache spends on an entry beside its value: the key and the bookkeeping. */
export const ENTRY_OVERHEAD_BYTES = 300;

/** For a pure function that every request calls, mostly with what the one before it did. */
export function rememberLast<Input, Output>(compute: (input: Input) => Output): (input: Input) => Output {
  let last: { input: Input; output: Output } | undefined;
  return (input) => {
    if (!last || last.input !== input) last = { input, output: compute(input) };
    return last.output;
  };
}
