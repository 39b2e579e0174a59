import { type ComponentProps, createContext, use, useLayoutEffect, useMemo, useRef, useState } from "react";
import { Notice } from "./Notice";

const Fault = createContext<{ error: Error | null; marked: boolean }>({ error: null, marked: false });

type Props = Omit<ComponentProps<"form">, "onSubmit"> & {
  onSubmit: () => void;
  /** Shown at the Field that it names, which gets the focus, until that is edited; or else by FormError. */
  error?: Error | null;
};

/** A form that shows the server's refusal at the Field that it names. The browser's own validation is off. */
export function Form({ onSubmit, error = null, ...rest }: Props) {
  const form = useRef<HTMLFormElement>(null);
  const [marked, setMarked] = useState(false);
  const [edited, setEdited] = useState<Error | null>(null);
  const fault = useMemo(() => ({ error: error === edited ? null : error, marked }), [error, edited, marked]);
  useLayoutEffect(() => {
    const control = error && form.current?.querySelector<HTMLElement>('[aria-invalid="true"]');
    for (let fold = control?.closest("details"); fold; fold = fold.parentElement?.closest("details")) {
      fold.open = true;
    }
    control?.focus();
    setMarked(Boolean(control));
  }, [error]);

  return (
    <Fault value={fault}>
      <form
        ref={form}
        noValidate
        onChange={({ target }) => target.ariaInvalid === "true" && setEdited(error)}
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation(); // React would pass it from a dialog's form to one around the dialog
          onSubmit();
        }}
        {...rest}
      />
    </Fault>
  );
}

/** Returns the error of the surrounding Form, for a control that shows it without a Field. */
export function useFormError(): Error | null {
  return use(Fault).error;
}

/** Shows the form's error if no field does. */
export function FormError() {
  const { error, marked } = use(Fault);
  return error && !marked ? <Notice tone="danger">{error.message}</Notice> : null;
}
