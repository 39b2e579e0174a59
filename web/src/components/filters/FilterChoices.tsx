import type { ReactNode } from "react";
import { Button } from "../Button";
import { type Option, Select } from "../Select";

/** Makes options of names, each once and in order. */
export function nameOptions(names: (string | undefined)[]): Option<string>[] {
  return [...new Set(names)].sort().flatMap((name) => (name ? [{ value: name, label: name }] : []));
}

type Choice<Key> = { key: Key; label: string; any: string; options: Option<string>[] };

type Props<Key extends string> = {
  filter: Partial<Record<Key, string | number>>;
  /** One that is false is left out. */
  choices: (Choice<NoInfer<Key>> | false)[];
  onFilter: (filter: Record<string, unknown>) => void;
  /** Further controls, which follow the selects. */
  children?: ReactNode;
};

/** A select for each way to narrow a list, and a button that clears them all. */
export function FilterChoices<Key extends string>({ filter, choices, onFilter, children }: Props<Key>) {
  return (
    <>
      {choices
        .filter((choice) => choice !== false)
        .map(({ key, label, any, options }) => {
          const value = String(filter[key] ?? "");
          // A link may name what is no longer offered.
          const stray = options.some((option) => option.value === value) ? [] : nameOptions([value]);
          return (
            <Select
              key={key}
              aria-label={label}
              value={value}
              options={[{ value: "", label: any }, ...stray, ...options]}
              onValue={(chosen) => onFilter({ ...filter, [key]: chosen })}
            />
          );
        })}
      {children}
      {Object.values(filter).some(Boolean) && (
        <Button variant="ghost" onClick={() => onFilter({})}>
          Clear filters
        </Button>
      )}
    </>
  );
}
