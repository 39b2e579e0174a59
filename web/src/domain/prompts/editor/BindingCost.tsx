import { Search } from "lucide-react";
import { Button } from "@/components/Button";
import { count } from "@/components/format";
import { Notice } from "@/components/Notice";
import { describeTokens, foundBySearch, isWorthSearching } from "../toolCost";
import { useEditing } from "./context";
import styles from "./Editor.module.css";
import type { Cost } from "./useBindingCosts";

/** Says what a binding adds to each request, and offers search where that is much. */
export function BindingCost({ onSearch, ...cost }: Cost & { onSearch: () => void }) {
  const { readOnly } = useEditing();
  const { size, limits, searched } = cost;
  if (size.tools === 0) {
    return null;
  }
  const tools = count(size.tools, "tool");
  const tokens = describeTokens(size.tokens, limits);
  if (searched) {
    return (
      <p className={styles.hint}>
        {whySearched(cost)} The model gets <code>search_tools</code> in place of {tools} of {tokens}. Each search adds
        up to {foundBySearch} tools to the requests that follow.
      </p>
    );
  }
  const adds = `${tools} ${size.tools === 1 ? "adds" : "add"} ${tokens} to each request.`;
  if (readOnly || !isWorthSearching(size, limits)) {
    return <p className={styles.hint}>{adds}</p>;
  }
  const turnOn = (
    <Button size="sm" icon={Search} onClick={onSearch}>
      Use search
    </Button>
  );
  return (
    <Notice tone="accent" className={styles.offer} action={turnOn}>
      {adds} With search, the model gets only those that it looks for.
    </Notice>
  );
}

function whySearched({ searched, limits: { maxTools = 0 } }: Cost): string {
  switch (searched) {
    case "too_many":
      return `Searched automatically, as the provider takes at most ${count(maxTools, "tool")} in a request.`;
    case "too_large":
      return "Searched automatically, as the prompt's tools would fill over three quarters of the window.";
    default:
      return "Search is on.";
  }
}
