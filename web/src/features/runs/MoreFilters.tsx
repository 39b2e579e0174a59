import { ListFilter } from "lucide-react";
import { useState } from "react";
import { Problem } from "@/api/problem";
import { DialogButton } from "@/components/DialogButton";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Input } from "@/components/Input";
import { RowsField } from "@/components/RowsField";
import { type Filter, type MetadataRow, metadataRows, withMetadata } from "./filter";

type Props = { filter: Filter; onFilter: (filter: Filter) => void };

/** The filters that are typed and not chosen: a session, and values of metadata. */
export function MoreFilters(props: Props) {
  return (
    <DialogButton label="More filters" icon={ListFilter} variant="ghost">
      {(close) => <FiltersDialog {...props} onClose={close} />}
    </DialogButton>
  );
}

const blank: MetadataRow = { key: "", value: "" };
const maxRows = 10;

function FiltersDialog({ filter, onFilter, onClose }: Props & { onClose: () => void }) {
  const [session, setSession] = useState(filter.session ?? "");
  const [rows, setRows] = useState(() => {
    const present = metadataRows(filter);
    return present.length > 0 ? present : [blank];
  });
  const [error, setError] = useState<Error | null>(null);

  function apply() {
    const problem = problemOf(rows);
    setError(problem);
    if (!problem) {
      onFilter(withMetadata({ ...filter, session: session.trim() }, rows.filter(isFilled)));
      onClose();
    }
  }

  return (
    <FormDialog
      title="More filters"
      submitLabel="Apply"
      unsaved={false}
      status={{ isPending: false, error }}
      onSubmit={apply}
      onClose={onClose}
    >
      <Field label="Session" optional>
        <Input value={session} onValue={setSession} />
      </Field>
      <RowsField
        label="Metadata"
        hint="A run must have each of these values, exactly. Write a nested key with dots, as in user.id."
        noun="key"
        columns="1fr 1fr"
        blank={blank}
        value={rows}
        onValue={setRows}
      >
        {({ key, value }, change, i) => (
          <>
            <Field label={`Key ${i + 1}`} name={`keys[${i}]`} hideLabel>
              <Input mono placeholder="Key" value={key} onValue={(key) => change({ key })} />
            </Field>
            <Field label={`Value ${i + 1}`} name={`values[${i}]`} hideLabel>
              <Input mono placeholder="Value" value={value} onValue={(value) => change({ value })} />
            </Field>
          </>
        )}
      </RowsField>
    </FormDialog>
  );
}

function isFilled({ key, value }: MetadataRow): boolean {
  return key !== "" || value !== "";
}

/** Finds the first row that could not take effect. */
function problemOf(rows: MetadataRow[]): Problem | null {
  const seen = new Set<string>();
  for (const [i, row] of rows.entries()) {
    if (!isFilled(row)) {
      continue;
    }
    if (row.key === "") {
      return Problem.invalid(`keys[${i}]`, "is needed");
    }
    if (row.value === "") {
      return Problem.invalid(`values[${i}]`, "is needed");
    }
    if (seen.has(row.key)) {
      return Problem.invalid(`keys[${i}]`, "is given twice");
    }
    if (seen.add(row.key).size > maxRows) {
      return Problem.invalid(`keys[${i}]`, `is past the limit of ${maxRows} keys`);
    }
  }
  return null;
}
