import clsx from "clsx";
import { createContext, type ReactNode, use, useId } from "react";
import { fieldError } from "@/api/problem";
import styles from "./Field.module.css";
import { useFormError } from "./Form";

type ControlProps = { id?: string; "aria-describedby"?: string; "aria-invalid"?: true };

const Control = createContext<ControlProps>({});

/** Returns the attributes that tie a control to the Field around it. */
export function useFieldControl(): ControlProps {
  return use(Control);
}

type Props = {
  label: string;
  /** The field's path in the request, or its paths, by which the Form's error finds it. */
  name?: string | string[];
  error?: string;
  hint?: ReactNode;
  optional?: boolean;
  hideLabel?: boolean;
  className?: string;
  children: ReactNode;
};

/** Labels one control, and shows its hint or its error. */
export function Field({ label, name = [], error, hint, optional, hideLabel, className, children }: Props) {
  const id = useId();
  const formError = useFormError();
  const fault =
    error ??
    [name]
      .flat()
      .map((path) => fieldError(formError, path))
      .find(Boolean);
  // "Is required" needs a subject.
  const note = fault?.replace(/^(Is|Has|Does) /, (verb) => `${label} ${verb.toLowerCase()}`) ?? hint;
  const noteID = note ? `${id}-note` : undefined;
  return (
    <div className={clsx(styles.field, className)}>
      <div className={hideLabel ? "visually-hidden" : styles.heading}>
        <label htmlFor={id}>{label}</label>
        {optional && <span>Optional</span>}
      </div>
      <Control value={{ id, "aria-describedby": noteID, "aria-invalid": fault ? true : undefined }}>{children}</Control>
      {note && (
        <p id={noteID} className={clsx(styles.note, fault && styles.fault)} role={fault ? "alert" : undefined}>
          {note}
        </p>
      )}
    </div>
  );
}

/** Sets fields side by side, in equal columns. */
export function FieldRow({ children }: { children: ReactNode }) {
  return <div className={styles.row}>{children}</div>;
}
