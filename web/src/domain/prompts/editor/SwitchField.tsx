import { useId } from "react";
import { fieldError } from "@/api/problem";
import { useFormError } from "@/components/Form";
import { Switch } from "@/components/Switch";
import styles from "./Editor.module.css";

type Props = {
  label: string;
  /** The field's path in the document, by which the Form's error finds it. */
  name: string;
  hint: string;
  checked: boolean;
  onChecked: (checked: boolean) => void;
};

/** A switch with its hint, or with its error. */
export function SwitchField({ name, hint, ...control }: Props) {
  const noteID = useId();
  const fault = fieldError(useFormError(), name);
  return (
    <div className={styles.switchField}>
      <Switch aria-describedby={noteID} aria-invalid={fault ? true : undefined} {...control} />
      <p id={noteID} role={fault ? "alert" : undefined} className={fault ? styles.fault : styles.hint}>
        {fault ?? hint}
      </p>
    </div>
  );
}
