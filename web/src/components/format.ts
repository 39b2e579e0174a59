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

/** Formats milliseconds as "250 ms", "1.5 s", "2 min 5 s" or "1 h 2 min". */
export function duration(ms: number): string {
  if (ms < 1000) {
    return ms < 1 ? "<1 ms" : `${Math.floor(ms)} ms`;
  }
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) {
    return `${(ms / 1000).toFixed(1)} s`;
  }
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** Formats a number of bytes as "512 bytes", "7.8 KiB" or "10 MiB". */
export function byteSize(bytes: number): string {
  if (bytes < 1024) {
    return count(bytes, "byte");
  }
  const [amount, unit] = bytes < 2 ** 20 ? [bytes / 2 ** 10, "KiB"] : [bytes / 2 ** 20, "MiB"];
  return `${amount.toLocaleString("en", { maximumFractionDigits: 1 })} ${unit}`;
}

const cents = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });

const fractions = new Intl.NumberFormat("en", { style: "currency", currency: "USD", maximumSignificantDigits: 2 });

/** Formats an amount in cents, or with two significant digits if it is under ten cents. */
export function dollars(amount: number): string {
  return (amount === 0 || amount >= 0.1 ? cents : fractions).format(amount);
}

/** Joins short statements with " · ". Parts that are empty or false are left out. */
export function facts(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}
