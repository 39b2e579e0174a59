import { sentence } from "@/api/problem";
import { Notice } from "@/components/Notice";

/** Says what was left out of a file of rows, such as its totals, and what might have been meant otherwise. */
export function Notes({ notes }: { notes?: string[] | null }) {
  if (!notes?.length) {
    return null;
  }
  return (
    <Notice tone="warning">
      {notes.map((note) => (
        <p key={note}>{sentence(note)}.</p>
      ))}
    </Notice>
  );
}
