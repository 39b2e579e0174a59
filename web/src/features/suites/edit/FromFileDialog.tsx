import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { api, body } from "@/api/client";
import { ownValue } from "@/api/json";
import { faultUnder, Problem } from "@/api/problem";
import { Field, FieldRow } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { count } from "@/components/format";
import { Input } from "@/components/Input";
import { Notice } from "@/components/Notice";
import { Select } from "@/components/Select";
import { useFields } from "@/components/useFields";
import { unlessEmpty } from "@/domain/prompts/document";
import { promptsQuery } from "@/domain/prompts/queries";
import { CharsetChoice } from "@/domain/rows/CharsetChoice";
import { FilePicker } from "@/domain/rows/FilePicker";
import { Notes } from "@/domain/rows/Notes";
import { saveSuite } from "@/domain/suites/queries";
import styles from "@/domain/suites/Suites.module.css";
import { useProject } from "@/session/access";
import { columnVariables, matches, type Reading, rowsOf, simulatedTools } from "./fromFile";
import { readRowsFile } from "./rowsFile";
import { ToolResults } from "./ToolResults";

const asItComes: Reading = { columns: {}, expected: "", match: "contains", tag: "" };

/** Makes a suite that tests a saved prompt on each row of a file. */
export function FromFileDialog({ onClose }: { onClose: () => void }) {
  const project = useProject();
  const navigate = useNavigate();
  const { data: prompts = [] } = useQuery(promptsQuery(project));
  const [fields, bind] = useFields({ name: "", prompt: "" });
  const [reading, setReading] = useState(asItComes);
  const [simulates, setSimulates] = useState(true);
  function change(changes: Partial<Reading>, from = reading) {
    save.reset(); // its fault was of the choices before
    setReading({ ...from, ...changes });
  }
  const attach = useMutation({ mutationFn: readRowsFile, onMutate: (): void => change({}, asItComes) });
  const source = attach.data;
  const prompt = prompts.find(({ name }) => name === fields.prompt) ?? prompts[0];
  const variables = prompt ? columnVariables(prompt.document) : [];
  const suggested =
    source?.file.name
      .replace(/\.[^.]*$/, "")
      .replaceAll("@", " ")
      .trim() ?? "";

  const { charset, sheet } = reading;
  const chosen = Object.fromEntries(Object.entries(reading.columns).filter(([name]) => variables.includes(name)));
  const preview = useQuery({
    queryKey: ["rows-preview", project, source?.key, variables, charset, sheet, chosen],
    queryFn() {
      const rows = { file: source?.file.name ?? "", data: source?.data, charset, sheet, columns: chosen };
      return body(api.POST("/api/v1/checks/rows", { params: { query: { project } }, body: { rows, variables } }));
    },
    enabled: source !== undefined,
    placeholderData: keepPreviousData,
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });
  const found = source && preview.data;
  const columns = (found?.columns ?? []).map((value) => ({ value, label: value }));
  const hasWrongCharset = faultUnder(preview.error, "rows.charset") !== undefined;
  const fault =
    attach.error?.message ??
    (hasWrongCharset ? undefined : (faultUnder(preview.error, "rows")?.reason ?? preview.error?.message));

  const save = useMutation({
    async mutationFn() {
      if (!source || !prompt) {
        throw new Error(prompt ? "Choose a file of rows." : "Save a prompt first.");
      }
      const mapping = found?.mapping ?? {};
      const rows = {
        file: source.file.name,
        data: source.data,
        ...rowsOf({ ...reading, columns: chosen }, mapping, variables),
      };
      const mocks = simulates ? unlessEmpty(simulatedTools(prompt.document)) : undefined;
      const suite = { name: fields.name.trim() || suggested, prompt: prompt.name, mocks, rows };
      return saveSuite(project, suite, 0).catch((error) => {
        throw error instanceof Problem && error.field.startsWith("rows") ? new Error(error.faults[0]?.message) : error;
      });
    },
    onSuccess: ({ name }) => navigate({ to: "/suites/$name", params: { name } }),
  });
  return (
    <FormDialog
      size="lg"
      title="New suite from a file"
      description="Each row becomes a case, and its cells the prompt's variables."
      submitLabel={found ? `Save ${count(found.count, "case")}` : "Save"}
      status={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <FilePicker file={source?.file} onFile={attach.mutate} />
      {fault && <Notice tone="danger">{fault}</Notice>}
      {source && (hasWrongCharset || charset) && (
        <CharsetChoice
          source={{ ...source, charset }}
          invalid={hasWrongCharset}
          onCharset={(charset) => change({ charset }, asItComes)}
        />
      )}
      <FieldRow>
        <Field
          label="Prompt"
          name="prompt"
          hint={prompt && variables.length === 0 ? "It has no variables, so every case asks the same." : undefined}
        >
          <Select
            options={prompts.map(({ name }) => ({ value: name, label: name }))}
            {...bind("prompt")}
            value={prompt?.name ?? ""}
          />
        </Field>
        <Field label="Suite" name="name">
          <Input placeholder={suggested} {...bind("name")} />
        </Field>
        {found?.sheets && found.sheets.length > 1 && (
          <Field label="Sheet">
            <Select
              options={found.sheets.map((value) => ({ value, label: value }))}
              value={sheet ?? found.sheet ?? ""}
              onValue={(sheet) => change({ sheet, charset }, asItComes)}
            />
          </Field>
        )}
      </FieldRow>
      {found && (
        <>
          <div className={styles.choices}>
            {variables.map((name) => (
              <Field key={name} label={`Column for {{${name}}}`}>
                <Select
                  options={[{ value: "", label: "Choose one", disabled: true }, ...columns]}
                  value={ownValue(chosen, name) ?? ownValue(found.mapping, name) ?? ""}
                  onValue={(column) => change({ columns: { ...chosen, [name]: column } })}
                />
              </Field>
            ))}
          </div>
          <FieldRow>
            <Field label="Expected answer" hint={reading.expected ? undefined : "With none, any whole answer passes."}>
              <Select
                options={[{ value: "", label: "No column" }, ...columns]}
                value={reading.expected}
                onValue={(expected) => change({ expected })}
              />
            </Field>
            {reading.expected && (
              <Field label="The answer must">
                <Select options={matches} value={reading.match} onValue={(match) => change({ match })} />
              </Field>
            )}
            <Field label="Tag" optional>
              <Select
                options={[{ value: "", label: "No column" }, ...columns]}
                value={reading.tag}
                onValue={(tag) => change({ tag })}
              />
            </Field>
          </FieldRow>
          {prompt && <ToolResults prompt={prompt.document} simulates={simulates} onSimulates={setSimulates} />}
          <Notes notes={found.notes} />
        </>
      )}
    </FormDialog>
  );
}
