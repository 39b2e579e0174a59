import type { Schemas } from "@/api/client";
import { StatusBadge } from "@/components/Badge";
import { Checkbox } from "@/components/Checkbox";
import { facts } from "@/components/format";
import { cellText } from "@/components/paged/cells";
import paged from "@/components/paged/PagedList.module.css";
import { type PagedColumn, rowOpenerClass } from "@/components/paged/PagedTable";
import { Time } from "@/components/Time";
import { callStatuses } from "@/domain/runs/status";
import { CallSource } from "./CallSource";
import styles from "./Inbox.module.css";
import type { OpenCall } from "./queries";
import { type Chosen, isChosen, none } from "./selection";

type SelectProps = {
  chosen: Chosen;
  onChosen: (chosen: Chosen) => void;
  calls: OpenCall[];
  seen: Schemas["RunInboxSummary"];
};

export function selectColumn({ chosen, onChosen, calls, seen }: SelectProps): PagedColumn<OpenCall> {
  const all = "seen" in chosen;
  function select(call: OpenCall, on: boolean) {
    const picked = calls.filter((other) => (other === call ? on : isChosen(chosen, other)));
    onChosen({ ids: new Set(picked.map(({ id }) => id)) });
  }
  return {
    header: "Select",
    width: 48,
    control: <Checkbox hideLabel label="Select all" checked={all} onChecked={(on) => onChosen(on ? { seen } : none)} />,
    cell: (call) => (
      <Checkbox
        hideLabel
        label={`Select ${call.call.name}`}
        checked={isChosen(chosen, call)}
        // The server takes ids or a filter, so a row cannot be left out of calls that are not all loaded.
        disabled={all && seen.total > calls.length}
        onChecked={(on) => select(call, on)}
      />
    ),
  };
}

/** Beside the panel, there is room for only the first few. */
export function callColumns(onOpen: (call: OpenCall) => void, narrow: boolean): PagedColumn<OpenCall>[] {
  const columns: PagedColumn<OpenCall>[] = [
    { header: "Tool", width: 110, grow: true, cell: (open) => <Opener open={open} onOpen={onOpen} /> },
    { header: "Kind", width: 144, cell: ({ call }) => <StatusBadge {...callStatuses[call.status]} /> },
    {
      header: "Arguments",
      width: narrow ? 80 : 200,
      grow: true,
      cell: ({ call }) => <code>{cellText(call.arguments)}</code>,
    },
    { header: "From", width: 110, grow: true, cell: (open) => <CallSource of={open} /> },
    { header: "Since", width: 120, align: "end", cell: (open) => <Time at={open.opened_at} /> },
  ];
  return narrow ? columns.slice(0, 3) : columns;
}

/** A phone has room for one column, of two lines. */
export function phoneColumn(onOpen: (call: OpenCall) => void): PagedColumn<OpenCall> {
  return {
    header: "Call",
    width: 240,
    grow: true,
    cell: (open) => (
      <div className={styles.twoLines}>
        <Opener open={open} onOpen={onOpen} />
        <StatusBadge {...callStatuses[open.call.status]} />
        <code className="truncate">{cellText(open.call.arguments)}</code>
      </div>
    ),
  };
}

function Opener({ open, onOpen }: { open: OpenCall; onOpen: (call: OpenCall) => void }) {
  return (
    <div className="truncate">
      <button type="button" className={rowOpenerClass} onClick={() => onOpen(open)}>
        {open.call.name}
      </button>{" "}
      <span className={paged.aside}>{facts(open.call.endpoint, open.call.parent_id && "from a program")}</span>
    </div>
  );
}
