import { ago } from "./format";

/** A moment, said relative to now. Its title gives it in full. */
export function Time({ at }: { at: string }) {
  const date = new Date(at);
  return (
    <time dateTime={at} title={date.toLocaleString()} className="muted">
      {ago(date, new Date())}
    </time>
  );
}
