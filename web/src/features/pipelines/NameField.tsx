import type { KeyboardEvent } from "react";
import { useState } from "react";
import { Field } from "@/components/Field";
import { Input } from "@/components/Input";
import { nameFault } from "@/domain/pipelines/document";

type Props = {
  label: string;
  hideLabel?: boolean;
  name: string;
  taken: string[];
  error?: string;
  onRename: (name: string) => void;
};

/** Renames on Enter or on leaving, as a half-typed name could take over another's references. */
export function NameField({ name, taken, error, onRename, ...field }: Props) {
  const [typed, setTyped] = useState<string>();
  const wanted = typed?.trim() ?? name;
  const fault = wanted === name ? undefined : nameFault(wanted, taken);

  function commit() {
    if (!fault) {
      setTyped(undefined);
      if (wanted !== name) {
        onRename(wanted);
      }
    }
  }

  function onKeyDown({ key }: KeyboardEvent) {
    if (key === "Enter") {
      commit();
    } else if (key === "Escape") {
      setTyped(undefined);
    }
  }

  return (
    <Field error={fault ?? error} {...field}>
      <Input mono value={typed ?? name} onValue={setTyped} onBlur={commit} onKeyDown={onKeyDown} />
    </Field>
  );
}
