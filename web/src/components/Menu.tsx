import clsx from "clsx";
import { Check, type LucideIcon } from "lucide-react";
import { DropdownMenu as Radix } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import { isFocusLost } from "./focus";
import styles from "./Menu.module.css";
import type { Option } from "./Select";

type Props = { trigger: ReactElement; align?: "start" | "end"; defaultOpen?: boolean; children: ReactNode };

export function Menu({ trigger, align = "end", defaultOpen, children }: Props) {
  return (
    <Radix.Root modal={false} defaultOpen={defaultOpen}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          className={styles.menu}
          align={align}
          sideOffset={4}
          collisionPadding={8}
          loop
          onCloseAutoFocus={(event) => isFocusLost() || event.preventDefault()}
        >
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

type ItemProps = { icon?: LucideIcon; danger?: boolean; disabled?: boolean; onSelect: () => void; children: ReactNode };

export function MenuItem({ icon: Icon, danger, children, ...rest }: ItemProps) {
  return (
    <Radix.Item className={clsx(styles.item, danger && styles.danger)} {...rest}>
      {Icon && <Icon aria-hidden />}
      {children}
    </Radix.Item>
  );
}

type ChoiceProps<Value extends string> = {
  label: string;
  value: Value;
  options: readonly (Option<Value> & { icon?: LucideIcon; detail?: ReactNode })[];
  onValue: (value: Value) => void;
};

/** A group of menu items of which one is chosen. */
export function MenuChoice<Value extends string>({ label, value, options, onValue }: ChoiceProps<Value>) {
  return (
    <Radix.RadioGroup aria-label={label} value={value} onValueChange={(chosen) => onValue(chosen as Value)}>
      <Radix.Label className={styles.label}>{label}</Radix.Label>
      {options.map(({ value, label, disabled, icon: Icon, detail }) => (
        <Radix.RadioItem key={value} value={value} disabled={disabled} className={styles.item}>
          {Icon && <Icon aria-hidden />}
          <span className="truncate">{label}</span>
          {detail}
          <Radix.ItemIndicator asChild>
            <Check aria-hidden className={styles.check} />
          </Radix.ItemIndicator>
        </Radix.RadioItem>
      ))}
    </Radix.RadioGroup>
  );
}

export function MenuSeparator() {
  return <Radix.Separator className={styles.separator} />;
}
