/** Returns `name`, or the first of `name (2)`, `name (3)` and so on that nothing in `taken` has. */
export function freeName(name: string, taken: { name: string }[]): string {
  const names = new Set(taken.map((each) => each.name));
  let free = name;
  for (let n = 2; names.has(free); n++) {
    free = `${name} (${n})`;
  }
  return free;
}
