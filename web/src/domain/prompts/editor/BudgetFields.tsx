import { useQuery } from "@tanstack/react-query";
import { Field } from "@/components/Field";
import { NumberInput } from "@/components/NumberInput";
import { isModelName, modelQuery } from "@/domain/models/queries";
import { useProject } from "@/session/access";
import { type PromptSetup, unlessBlank } from "../document";
import { useEditing } from "./context";
import styles from "./Editor.module.css";

/** What one run may spend. */
export function BudgetFields({ model, budget }: Pick<PromptSetup, "model" | "budget">) {
  const { set } = useEditing();
  const { usd, tokens } = budget ?? {};
  const { data } = useQuery({ ...modelQuery(useProject(), model), enabled: usd !== undefined && isModelName(model) });
  const lacksPrice = usd !== undefined && data !== undefined && !data.price;
  return (
    <div className={styles.grid}>
      <Field label="Run budget in dollars" name="budget.usd">
        <NumberInput
          placeholder="No limit"
          value={usd}
          onNumber={(usd) => set({ budget: unlessBlank({ usd, tokens }) })}
        />
      </Field>
      <Field label="Run budget in tokens" name="budget.tokens">
        <NumberInput
          inputMode="numeric"
          placeholder="No limit"
          value={tokens}
          onNumber={(tokens) => set({ budget: unlessBlank({ usd, tokens }) })}
        />
      </Field>
      <p className={`${styles.wide} ${lacksPrice ? styles.lacking : styles.hint}`}>
        {lacksPrice
          ? `${model} has no price, so a run with a budget in dollars is refused.`
          : "Once a run has spent either, the model gets one last turn to answer."}
      </p>
    </div>
  );
}
