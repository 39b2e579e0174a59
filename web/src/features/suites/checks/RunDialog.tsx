import { useMutation, useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { Disclosure } from "@/components/Disclosure";
import { Field, FieldRow } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { facts } from "@/components/format";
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
import { promptQuery } from "@/domain/prompts/queries";
import { toolModes } from "@/domain/runs/status";
import { type Check, startCheck } from "@/domain/suites/checks/queries";
import type { SuiteVersion } from "@/domain/suites/queries";
import { useProject } from "@/session/access";

/** Lists what a suite can be run against: its own prompt, which has no value, and each version of a saved one. */
function usePrompts({ prompt: name, document: { prompt } }: SuiteVersion): Option<string>[] {
  const { data: latest } = useQuery({ ...promptQuery(useProject(), name), enabled: name !== "" });
  const versions = latest ? versionNumbers(latest.version).map((version) => ({ ...latest, version })) : [];
  return [
    { value: "", label: typeof prompt === "string" ? `The suite's own (${prompt})` : "The suite's own" },
    ...versions.map((version) => ({
      value: `${name}@${version.version}`,
      label: facts(`Version ${version.version}`, ...labelsOf(version)),
    })),
  ];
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
  const isLive = fields.tools === "live";
  const model = fields.model.trim() || saved.document.model;
  const start = useMutation({
    mutationFn: async () => {
      const { name: _, ...bounds } = readSettings(limits);
      return startCheck(project, {
        ...bounds,
        suite,
        prompt: fields.prompt || undefined,
        model: fields.model.trim(),
        repeat: wholeNumber("repeat", fields.repeat),
        tools: fields.tools,
      });
    },
    onSuccess: ({ suite: name, id }) => navigate({ to: "/suites/$name/checks/$id", params: { name, id } }),
  });
  return (
    <FormDialog
      title={`Run ${suite}`}
      description="The model is really called, for every try of every case."
      submitLabel={isLive ? "Run with live tools" : "Run"}
      danger={isLive}
      status={start}
      onSubmit={start.mutate}
      onClose={onClose}
    >
      <Field label="Prompt" name="prompt">
        <Select options={prompts} {...bind("prompt")} />
      </Field>
      <FieldRow>
        <Field label="Another model" name="model" optional>
          <Input placeholder={saved.document.model ?? "provider/model"} {...bind("model")} />
        </Field>
        <Field label="Tries of each case" name="repeat">
          <Input inputMode="numeric" placeholder={String(saved.document.repeat ?? 1)} {...bind("repeat")} />
        </Field>
      </FieldRow>
      <Field label="Tools" hint={isLive ? undefined : "Calls are answered from the recording. No backend is touched."}>
        <Segmented label="Tools" options={toolModes} {...bind("tools")} />
      </Field>
      {isLive && <Notice tone="warning">Every call reaches its backend. Writes are sent, in every try.</Notice>}
      <Disclosure summary="Budget and pace">
        <FieldRow>
          <BudgetFields bind={bindLimit} />
        </FieldRow>
        {hasDollarBudget(limits) && (
          <BudgetPrices prompts={[model ? { model } : fields.prompt || saved.document.prompt || {}]} />
        )}
        <FieldRow>
          <TrialField kind={checkKind} bind={bindLimit} />
        </FieldRow>
        <OtherFields kind={checkKind} bind={bindLimit} />
      </Disclosure>
    </FormDialog>
  );
}
