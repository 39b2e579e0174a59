import type { LucideIcon } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import { Button, IconButton } from "./Button";

type Props = Pick<ComponentProps<typeof Button>, "variant" | "size"> & {
  label: string;
  icon: LucideIcon;
  iconOnly?: boolean;
  /** Renders the dialog, while it is open. */
  children: (close: () => void) => ReactNode;
};

/** A button that opens a dialog. */
export function DialogButton({ label, iconOnly, children, ...look }: Props) {
  const [open, setOpen] = useState(false);
  const show = () => setOpen(true);
  return (
    <>
      {iconOnly ? (
        <IconButton size="sm" label={label} onClick={show} {...look} />
      ) : (
        <Button onClick={show} {...look}>
          {label}
        </Button>
      )}
      {open && children(() => setOpen(false))}
    </>
  );
}
