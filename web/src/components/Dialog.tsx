import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ReactNode, useState } from "react";
import { Button } from "./Button";
import styles from "./Dialog.module.css";
import { isFocusLost } from "./focus";

export type DialogProps = {
  title: string;
  description?: ReactNode;
  size?: "sm" | "md" | "lg" | "xl";
  onClose: () => void;
  children?: ReactNode;
};

/** A modal dialog, open for as long as it is rendered. Its children are a DialogBody and a DialogFooter. */
export function Dialog({ title, description, size = "md", onClose, children }: DialogProps) {
  const [opener] = useState(findOpener);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className={styles.backdrop}>
          <Radix.Content
            className={clsx(styles.dialog, styles[size])}
            onInteractOutside={(event) => event.preventDefault()} // a stray click loses nothing that was typed
            onCloseAutoFocus={() => isFocusLost() && opener?.focus()}
            {...(description ? {} : { "aria-describedby": undefined })}
          >
            <div className={styles.heading}>
              <Radix.Title>{title}</Radix.Title>
              {description && <Radix.Description className="muted">{description}</Radix.Description>}
            </div>
            {children}
            <Button variant="ghost" size="sm" icon={X} aria-label="Close" className={styles.close} onClick={onClose} />
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}

/** A menu's item is gone when the dialog closes, so the menu's button stands in for it. */
function findOpener(): HTMLElement | null {
  const focused = document.activeElement as HTMLElement | null;
  const menuButton = focused?.closest('[role="menu"]')?.getAttribute("aria-labelledby");
  return menuButton ? document.getElementById(menuButton) : focused;
}

export function DialogBody({ className, children }: { className?: string; children: ReactNode }) {
  return <div className={clsx(styles.body, className)}>{children}</div>;
}

export function DialogFooter({ children }: { children: ReactNode }) {
  return <div className={styles.footer}>{children}</div>;
}
