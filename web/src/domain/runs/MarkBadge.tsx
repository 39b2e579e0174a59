import { EyeOff, Scissors } from "lucide-react";
import { Badge } from "@/components/Badge";
import type { Mark } from "./transcript";

const looks = {
  summarized: { label: "Summarised", icon: EyeOff, title: "The model now sees a summary in place of this." },
  cleared: {
    label: "Cleared",
    icon: EyeOff,
    title: "The model no longer sees this. It sees a line that says how to read it again.",
  },
  cut: { label: "Cut to fit", icon: Scissors, title: "The model sees only the start of this, as its window is full." },
};

/** Says that the model no longer sees all of a message, and why. It shows nothing for one that is whole. */
export function MarkBadge({ mark }: { mark?: Mark }) {
  const kind = (["summarized", "cleared", "cut"] as const).find((kind) => mark?.[kind]); // each hides more than the next
  if (!kind) {
    return null;
  }
  const { label, icon: Icon, title } = looks[kind];
  return (
    <Badge title={title}>
      <Icon aria-hidden />
      {label}
    </Badge>
  );
}
