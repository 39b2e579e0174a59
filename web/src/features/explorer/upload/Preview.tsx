import type { UseQueryResult } from "@tanstack/react-query";
import { useState } from "react";
import type { Schemas } from "@/api/client";
import { ownValue } from "@/api/json";
import { Problem, sentence } from "@/api/problem";
import { Button } from "@/components/Button";
import { Field } from "@/components/Field";
import { count } from "@/components/format";
import { Notice } from "@/components/Notice";
import { cellText } from "@/components/paged/cells";
import { optionsOf, Select } from "@/components/Select";
import { Spinner } from "@/components/Spinner";
import { CharsetChoice } from "@/domain/rows/CharsetChoice";
import { formats } from "@/domain/rows/formats";
import { Notes } from "@/domain/rows/Notes";
import { AttachmentPicker } from "./AttachmentPicker";
import type { Source } from "./source";
import styles from "./Upload.module.css";

type FilePreview = Schemas["PipelinePreview"];

type Props = {
  inputs: Schemas["PipelineInput"][];
  source: Source;
  query: UseQueryResult<FilePreview>;
  onSource: (source: Source) => void;
};

/** Shows what the server makes of a file, and has the controls that change it. */
export function Preview({ inputs, source, query, onSource }: Props) {
  // The controls stay while the file is read again, and if that fails.
  const [last, setLast] = useState(query.data);
  if (query.data && query.data !== last) {
    setLast(query.data);
  }
  return (
    <>
      {inputs.some(({ type }) => type === "file") && <AttachmentPicker source={source} onSource={onSource} />}
      <div className={styles.choices}>
        <Field label="Format">
          <Select
            value={source.format}
            options={optionsOf(formats)}
            onValue={(format) => onSource({ ...source, format, sheet: undefined, columns: {} })}
          />
        </Field>
        {(last?.format ?? source.format) !== "xlsx" && (
          <CharsetChoice
            className={styles.charset}
            source={source}
            invalid={charsetFault(query.error) !== undefined}
            onCharset={(charset) => onSource({ ...source, charset, columns: {} })}
          />
        )}
        {last && last.sheets.length > 1 && (
          <Field label="Sheet">
            <Select
              value={source.sheet ?? last.sheet}
              options={options(last.sheets)}
              onValue={(sheet) => onSource({ ...source, sheet, columns: {} })}
            />
          </Field>
        )}
        {last &&
          inputs.map((input) => (
            <ColumnChoice
              key={input.name}
              input={input}
              preview={last}
              chosen={ownValue(source.columns, input.name)}
              onChosen={(heading) => onSource({ ...source, columns: { ...source.columns, [input.name]: heading } })}
            />
          ))}
      </div>
      <PreviewStatus query={query} />
      <Notes notes={query.data?.notes} />
      {last && !query.error && last.rows.length > 0 && <FirstRows preview={last} />}
    </>
  );
}

/**
 * Returns what is wrong with a file if another charset may fix it, without the server's advice for the command line.
 */
function charsetFault(error: Error | null): string | undefined {
  return error instanceof Problem ? error.faults.find(({ location }) => location === "charset")?.message : undefined;
}

function options(names: string[]) {
  return [...new Set(names)].map((name) => ({ value: name, label: name }));
}

type ChoiceProps = {
  input: Schemas["PipelineInput"];
  preview: FilePreview;
  chosen?: string;
  onChosen: (heading: string) => void;
};

function ColumnChoice({ input: { name, optional }, preview, chosen, onChosen }: ChoiceProps) {
  const column = chosen || ownValue(preview.mapping, name) || "";
  const isMissing = preview.missing.includes(name) && !preview.columns.includes(column);
  // A column that has the input's own name cannot be declined.
  const blank = chosen || !column ? [{ value: "", label: optional ? "None" : "Choose…" }] : [];
  return (
    <Field label={`Column for ${name}`} error={isMissing ? "Choose its column" : undefined}>
      <Select
        value={column}
        options={[...blank, ...options(column ? [...preview.columns, column] : preview.columns)]}
        onValue={onChosen}
      />
    </Field>
  );
}

function PreviewStatus({ query }: Pick<Props, "query">) {
  const charsetError = charsetFault(query.error);
  if (charsetError) {
    return (
      <Notice tone="danger" title="The file is in another encoding">
        {`${sentence(charsetError)}. Choose its encoding, or save it as UTF-8.`}
      </Notice>
    );
  }
  if (query.error) {
    const retry = (
      <Button size="sm" onClick={() => query.refetch()}>
        Try again
      </Button>
    );
    return (
      <Notice tone="danger" title="The file cannot be read" action={retry}>
        {query.error.message}
      </Notice>
    );
  }
  if (query.data?.error) {
    return (
      <Notice tone="danger" title="The file cannot be uploaded as it is">
        {sentence(query.data.error)}
      </Notice>
    );
  }
  return (
    <p role="status" className={styles.verdict}>
      {!query.data && <Spinner />}
      {query.data
        ? `Checked ${count(query.data.count, "row")}. Other columns are kept for the export.`
        : "Reading the file…"}
    </p>
  );
}

function FirstRows({ preview: { rows } }: { preview: FilePreview }) {
  const columns = (["inputs", "extra"] as const).flatMap((of) =>
    [...new Set(rows.flatMap((row) => Object.keys(row[of])))].map((name) => ({ of, name })),
  );
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div tabIndex={0} className={styles.rows}>
      <table aria-label="The first rows">
        <thead>
          <tr>
            {columns.map(({ of, name }) => (
              <th key={`${of} ${name}`} scope="col" data-of={of}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, i) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a row has no identity
            <tr key={i}>
              {columns.map(({ of, name }) => (
                <td key={`${of} ${name}`} data-of={of}>
                  {cellText(ownValue(row[of], name))}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
