import { useMutation } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { CheckCheck, Inbox } from "lucide-react";
import { KeyButton } from "@/components/KeyButton";
import { PageBody, PageHeader, Section } from "@/components/Page";
import { Segmented } from "@/components/Segmented";
import { optionsOf, Select } from "@/components/Select";
import { Empty } from "@/components/States";
import { toast, toastError } from "@/components/Toast";
import { projectsWith, useAccess } from "@/session/access";
import { claimNext, kinds } from "./assignments";
import { type Filter, readFilter } from "./filter";
import { OwnWork, useOpenPipelines } from "./OwnWork";
import styles from "./Queue.module.css";
import { QueueList, useQueue } from "./QueueList";

const views = [
  { value: "open", label: "To do" },
  { value: "submitted", label: "Submitted" },
] as const;

function useHasBothRoles(): boolean {
  const { session, project } = useAccess();
  return (["tasker", "reviewer"] as const).every((role) => projectsWith(session, role).includes(project));
}

export function QueuePage() {
  const { show, kind, pipeline } = useSearch({ from: "/shell/queue" });
  const filter = { kind, pipeline };
  const navigate = useNavigate();
  const hasBothRoles = useHasBothRoles();
  const yours = useQueue("claimed", filter);
  const others = useQueue(show ?? "available", filter);
  const listed = [yours, others].flatMap(({ data = [] }) => data.map((item) => item.pipeline));
  const setSearch = (search: Filter & { show?: "submitted" }) => navigate({ to: "/queue", search, replace: true });
  const hint = kind || pipeline ? "The filters may be hiding some." : undefined;

  return (
    <>
      <PageHeader title="Queue">
        <Start filter={filter} held={yours.data?.[0]?.id} />
      </PageHeader>
      <PageBody>
        <div className={styles.filters}>
          <Segmented
            label="Show"
            options={views}
            value={show ?? "open"}
            onValue={(view) => setSearch({ ...filter, show: view === "open" ? undefined : view })}
          />
          <Filters filter={filter} listed={listed} onFilter={(next) => setSearch({ ...next, show })} />
        </div>
        {show ? (
          <QueueList label="Submitted" query={others} filter={filter}>
            <Empty icon={CheckCheck} title="Nothing submitted yet">
              {hint ?? "What you submit is listed here."}
            </Empty>
          </QueueList>
        ) : (
          <>
            {Boolean(yours.data?.length) && (
              <Section title="Yours">
                <QueueList label="Yours" query={yours} filter={filter} />
              </Section>
            )}
            {others.data?.length === 0 && <OwnWork filter={filter} />}
            <Section title="Available">
              <QueueList label="Available" query={others} filter={filter}>
                <Empty icon={Inbox} title="Nothing is waiting for you">
                  {hint ??
                    `New work appears here by itself.${hasBothRoles ? " Your own goes to other reviewers." : ""}`}
                </Empty>
              </QueueList>
            </Section>
          </>
        )}
      </PageBody>
    </>
  );
}

/** Opens an assignment that the person holds, or else claims the next. */
function Start({ filter, held }: { filter: Filter; held?: string }) {
  const { project } = useAccess();
  const navigate = useNavigate();
  const start = useMutation({
    mutationFn: async () => held ?? (await claimNext(project, filter))?.id,
    onSuccess: (id) =>
      id ? navigate({ to: "/queue/$id", params: { id }, search: filter }) : toast("Nothing is available right now."),
    onError: toastError,
  });
  return (
    <KeyButton variant="primary" shortcut="Enter" busy={start.isPending} onPress={start.mutate}>
      {held ? "Continue" : "Start working"}
    </KeyButton>
  );
}

type FiltersProps = {
  filter: Filter;
  /** The pipelines of the items in view, which may have no open work left. */
  listed: string[];
  onFilter: (filter: Filter) => void;
};

function Filters({ filter, listed, onFilter }: FiltersProps) {
  const hasBothRoles = useHasBothRoles();
  const open = useOpenPipelines().map(({ name }) => name);
  const names = [...new Set([...open, ...listed, filter.pipeline ?? ""])].filter(Boolean).sort();
  return (
    <>
      {(hasBothRoles || filter.kind) && (
        <Select
          aria-label="Kind"
          value={filter.kind ?? ""}
          options={[{ value: "", label: "Any kind" }, ...optionsOf(kinds)]}
          onValue={(kind) => onFilter(readFilter({ ...filter, kind }))}
        />
      )}
      <Select
        aria-label="Pipeline"
        value={filter.pipeline ?? ""}
        options={[{ value: "", label: "Any pipeline" }, ...names.map((name) => ({ value: name, label: name }))]}
        onValue={(pipeline) => onFilter(readFilter({ ...filter, pipeline }))}
      />
    </>
  );
}
