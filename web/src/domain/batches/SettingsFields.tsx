import { Field, FieldRow } from "@/components/Field";
import { Input } from "@/components/Input";
import type { Bind } from "@/components/useFields";
import type { BatchKind } from "./kind";
import type { SettingsForm } from "./settings";

type Props = { bind: Bind<SettingsForm> };

/** How many items run before the batch pauses to estimate the cost of the others. */
export function TrialField({ bind, kind }: Props & { kind: BatchKind }) {
  return (
    <Field label={`${kind.units} to try first`} name="try" hint="It then pauses, and prices the rest.">
      <Input inputMode="numeric" placeholder="All at once" {...bind("try")} />
    </Field>
  );
}

export function BudgetFields({ bind }: Props) {
  return (
    <>
      <Field label="Budget in dollars" name="budget_usd" hint="It pauses once this is spent.">
        <Input inputMode="decimal" placeholder="No limit" {...bind("budget_usd")} />
      </Field>
      <Field label="Budget in tokens" name="budget_tokens" hint="For models with no price.">
        <Input inputMode="numeric" placeholder="No limit" {...bind("budget_tokens")} />
      </Field>
    </>
  );
}

/** The batch's name, if its kind has one, its concurrency, and the failures after which it pauses. */
export function OtherFields({ bind, kind }: Props & { kind: BatchKind }) {
  return (
    <FieldRow>
      {kind.hasName && (
        <Field label="Name" name="name">
          <Input {...bind("name")} />
        </Field>
      )}
      <Field label="Runs at once" name="concurrency">
        <Input inputMode="numeric" placeholder={kind.defaults.concurrency} {...bind("concurrency")} />
      </Field>
      <Field label="Failures in a row" name="max_failures" hint="It pauses after so many.">
        <Input inputMode="numeric" placeholder={kind.defaults.max_failures} {...bind("max_failures")} />
      </Field>
    </FieldRow>
  );
}
