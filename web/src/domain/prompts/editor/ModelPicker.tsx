import { useQueries, useQuery } from "@tanstack/react-query";
import { Check, ChevronsUpDown } from "lucide-react";
import { type KeyboardEvent, useId, useState } from "react";
import { api, body } from "@/api/client";
import { providersQuery } from "@/api/queries";
import { matching } from "@/components/filters/search";
import { reveal } from "@/components/focus";
import { Input } from "@/components/Input";
import { DemoBadge } from "@/domain/runs/status";
import styles from "./ModelPicker.module.css";

const maxListed = 200;

/** Asks each provider for its models, once they are wanted. `notes` says what is missing from them. */
function useModels(wanted: boolean) {
  const providers = useQuery({ ...providersQuery, enabled: wanted });
  const names = (providers.data ?? []).filter(({ active }) => active).map(({ name }) => name);
  const lists = useQueries({
    queries: names.map((ref) => ({
      queryKey: ["providers", ref, "models"],
      queryFn: () => body(api.GET("/api/v1/providers/{ref}/models", { params: { path: { ref } } })),
      enabled: wanted,
      staleTime: 300_000,
    })),
  });
  const notes = lists.flatMap(({ isPending, error }, i) => {
    if (isPending) {
      return `Asking ${names[i]}…`;
    }
    return error ? `${names[i]} did not list its models: ${error.message}` : [];
  });
  return {
    models: lists.flatMap(({ data }, i) => data?.items.map((id) => `${names[i]}/${id}`) ?? []),
    notes: names.length === 1 ? [...notes, "For a real model, an admin adds a provider in Settings."] : notes,
  };
}

type Props = { value: string; disabled: boolean; onValue: (model: string) => void };

/** Takes a model from the providers' lists, or any that is typed. */
export function ModelPicker({ value, disabled, onValue }: Props) {
  const listID = useId();
  const [list, setList] = useState<{ search: string; active: number }>();
  const { models, notes } = useModels(list !== undefined);
  const listed = list ? matching(models, list.search, (model) => model).slice(0, maxListed) : [];
  const close = () => setList(undefined);

  function choose(model: string) {
    onValue(model);
    close();
  }

  function onKeyDown(event: KeyboardEvent) {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (move) {
      event.preventDefault();
      const active = Math.max(0, Math.min((list?.active ?? -1) + move, listed.length - 1));
      setList({ search: list?.search ?? "", active });
    } else if (event.key === "Enter" && list) {
      choose(listed[list.active] ?? value);
    } else if (event.key === "Escape") {
      close();
    }
  }

  return (
    <div className={styles.picker}>
      <Input
        role="combobox"
        aria-autocomplete="list"
        aria-expanded={list !== undefined}
        aria-controls={list && listID}
        aria-activedescendant={list && listed[list.active] && `${listID}-${list.active}`}
        placeholder="provider/model-id"
        value={value}
        disabled={disabled}
        onValue={(typed) => {
          onValue(typed);
          setList({ search: typed, active: -1 });
        }}
        onClick={() => setList(list ?? { search: "", active: -1 })}
        onBlur={close}
        onKeyDown={onKeyDown}
      />
      <ChevronsUpDown aria-hidden />
      {list && (
        // biome-ignore lint/a11y/noStaticElementInteractions: this only keeps the focus in the input
        <div className={styles.popup} onMouseDown={(event) => event.preventDefault()}>
          <div role="listbox" id={listID} aria-label="Models">
            {listed.map((model, i) => (
              // biome-ignore lint/a11y/useKeyWithClickEvents: the input has the keys
              <div
                key={model}
                ref={i === list.active ? reveal : undefined}
                role="option"
                id={`${listID}-${i}`}
                tabIndex={-1}
                aria-selected={i === list.active}
                onClick={() => choose(model)}
              >
                <span className="truncate">{model}</span>
                <DemoBadge model={model} />
                {model === value && <Check aria-hidden />}
              </div>
            ))}
          </div>
          {[...notes, "Any other model can be typed as provider/model-id."].map((note) => (
            <p key={note}>{note}</p>
          ))}
        </div>
      )}
    </div>
  );
}
