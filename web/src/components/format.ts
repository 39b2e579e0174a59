const relative = new Intl.RelativeTimeFormat("en");
const day = new Intl.DateTimeFormat("en", { dateStyle: "medium" });

/** Says when a moment is, relative to now if it is within a month. */
export function ago(moment: Date, now: Date): string {
  const minutes = (moment.getTime() - now.getTime()) / 60_000;
  const distance = Math.abs(minutes);
  if (distance < 1) {
    return "just now";
  }
  if (distance < 59.5) {
    return relative.format(Math.round(minutes), "minute");
  }
  if (distance < 23.5 * 60) {
    return relative.format(Math.round(minutes / 60), "hour");
  }
  return distance < 30 * 24 * 60 ? relative.format(Math.round(minutes / 60 / 24), "day") : day.format(moment);
}

/** Gives "1 tool" or "1,200 tools". */
export function count(n: number, noun: string): string {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}
