import { useMutation, useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { Disclosure } from "@/components/Disclosure";
import { Field, FieldRow } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { count, facts } from "@/components/format";
import { Input } from "@/components/Input";
import { Notice } from "@/components/Notice";
import { Segmented } from "@/components/Segmented";
import { type Option, Select } from "@/components/Select";
import { useFields, wholeNumber } from "@/components/useFields";
import { checkKind } from "@/domain/batches/kind";
import { BudgetFields, OtherFields, TrialField } from "@/domain/batches/SettingsFields";
import { hasDollarBudget, readSettings, settingsForm } from "@/domain/batches/settings";
import { labelsOf, versionNumbers } from "@/domain/documents/versions/labels";
import { BudgetPrices } from "@/domain/prompts/BudgetPrices";
import { promptsQuery } from "@/domain/prompts/queries";
import { toolModes } from "@/domain/runs/status";
import { type Check, startCheck } from "@/domain/suites/checks/queries";
import { hasLiveMocks, LiveNotice } from "@/domain/suites/LiveNotice";
import type { SuiteVersion } from "@/domain/suites/queries";
import { useProject } from "@/session/access";
import { AddedVariants, OwnVariants } from "./VariantFields";
import { type Added, allVariants, keptVariants } from "./variants";

/** Lists each version of the prompt that a suite tests, and then the latest of each other saved prompt. */
function usePrompts({ prompt: name }: SuiteVersion): Option<string>[] {
  const { data: prompts = [] } = useQuery(promptsQuery(useProject()));
  const tested = prompts.filter((prompt) => prompt.name === name);
  const versions = tested.flatMap((latest) =>
    versionNumbers(latest.version).map((version) => ({ ...latest, version })),
  );
  return [...versions, ...prompts.filter((prompt) => prompt.name !== name)].map((prompt) => ({
    value: `${prompt.name}@${prompt.version}`,
    label: facts(
      prompt.name === name ? `Version ${prompt.version}` : `${prompt.name} v${prompt.version}`,
      ...labelsOf(prompt),
    ),
  }));
}

/** Says how much a check will ask of the models. */
function describeSize(cases: number, variants: number, repeat: number): string {
  const tries = cases * variants * repeat;
  const factors = [count(cases, "case"), variants > 1 && count(variants, "variant"), repeat > 1 && `${repeat} times`];
  const product =
    tries === cases
      ? count(cases, "case")
      : `${tries.toLocaleString("en")} tries (${factors.filter(Boolean).join(" × ")})`;
  return `The model is really called, for ${product}.`;
}

type Props = {
  saved: SuiteVersion;
  /** The reference that is run; by default the suite's name, which is its latest version. */
  suite?: string;
  onClose: () => void;
};

/** Starts a check of a suite, and then opens its page. */
export function RunDialog({ saved, suite = saved.name, onClose }: Props) {
  const project = useProject();
  const navigate = useNavigate();
  const prompts = usePrompts(saved);
  const [fields, bind] = useFields({ prompt: "", model: "", repeat: "", tools: "recorded" as Check["tools"] });
  const [limits, bindLimit] = useFields(settingsForm({}));
  const [leftOut, setLeftOut] = useState<string[]>([]);
  const [added, setAdded] = useState<Added[]>([]);
  const { prompt: ownPrompt, variants: own = [] } = saved.document;
  const kept = keptVariants(own, leftOut);
  // The two fields stand in for the suite's prompt and model, which a variant with its own does not use.
  const takesPrompt = kept.some((variant) => !variant.prompt);
  const takesModel = kept.some((variant) => !variant.model);
  const prompt = takesPrompt ? fields.prompt : "";
  const model = takesModel ? fields.model.trim() : "";
  const isLive = fields.tools === "live";
  const sends = isLive || hasLiveMocks(saved);
  const repeat = Number.parseInt(fields.repeat, 10) || (saved.document.repeat ?? 1);
  const priced = allVariants(
    kept,
    added.map((row) => ({ ...row, settings: "" })),
  ).map((variant) => {
    const named = variant.model || model || saved.document.model;
    return named ? { model: named } : variant.prompt || prompt || ownPrompt || {};
  });
  const sideModels = (saved.side_models ?? []).map((model) => ({ model }));
  const start = useMutation({
    mutationFn: async () => {
      const { name: _, ...bounds } = readSettings(limits);
      return startCheck(project, {
        ...bounds,
        suite,
        prompt: prompt || undefined,
        model,
        variants: added.length + leftOut.length > 0 ? allVariants(kept, added) : undefined,
        repeat: wholeNumber("repeat", fields.repeat),
        tools: fields.tools,
      });
    },
    onSuccess: ({ suite: name, id }) => navigate({ to: "/suites/$name/checks/$id", params: { name, id } }),
  });
  return (
    <FormDialog
      title={`Run ${suite}`}
      size={added.length > 0 ? "lg" : "md"}
      description={describeSize(saved.cases, kept.length + added.length, repeat)}
      submitLabel={sends ? `Run with live ${isLive ? "tools" : "mocks"}` : "Run"}
      danger={sends}
      status={start}
      onSubmit={start.mutate}
      onClose={onClose}
    >
      {own.length > 0 && <OwnVariants own={own} leftOut={leftOut} onLeftOut={setLeftOut} />}
      {takesPrompt && (
        <Field
          label="Prompt"
          name="prompt"
          hint={kept.some((variant) => variant.prompt) ? "A variant that has its own keeps that." : undefined}
        >
          <Select
            options={[
              {
                value: "",
                label: typeof ownPrompt === "string" ? `The suite's own (${ownPrompt})` : "The suite's own",
              },
              ...prompts,
            ]}
            {...bind("prompt")}
          />
        </Field>
      )}
      <FieldRow>
        {takesModel && (
          <Field
            label="Another model"
            name="model"
            optional
            hint={kept.some((variant) => variant.model) ? "A variant that has its own keeps that." : undefined}
          >
            <Input placeholder={saved.document.model ?? "provider/model"} {...bind("model")} />
          </Field>
        )}
        <Field label="Tries of each case" name="repeat">
          <Input inputMode="numeric" placeholder={String(saved.document.repeat ?? 1)} {...bind("repeat")} />
        </Field>
      </FieldRow>
      <AddedVariants prompts={prompts} after={kept.length} value={added} onValue={setAdded} />
      <Field label="Tools" hint={sends ? undefined : "Calls are answered by the suite. No backend is touched."}>
        <Segmented label="Tools" options={toolModes} {...bind("tools")} />
      </Field>
      {isLive ? (
        <Notice tone="warning">Every call reaches its backend. Writes are sent, in every try.</Notice>
      ) : (
        <LiveNotice suite={saved} />
      )}
      <Disclosure summary="Budget and pace">
        <FieldRow>
          <BudgetFields bind={bindLimit} />
        </FieldRow>
        {hasDollarBudget(limits) && <BudgetPrices prompts={[...priced, ...sideModels]} />}
        <FieldRow>
          <TrialField kind={checkKind} bind={bindLimit} />
        </FieldRow>
        <OtherFields kind={checkKind} bind={bindLimit} />
      </Disclosure>
    </FormDialog>
  );
}
