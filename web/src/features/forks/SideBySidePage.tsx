import { useQuery } from "@tanstack/react-query";
import { Link, useParams } from "@tanstack/react-router";
import { ChevronRight, Columns2, Eraser, Plus } from "lucide-react";
import { faultUnder } from "@/api/problem";
import { Button } from "@/components/Button";
import { Form } from "@/components/Form";
import { facts } from "@/components/format";
import { PageHeader } from "@/components/Page";
import type { Option } from "@/components/Select";
import { Empty, Loaded } from "@/components/States";
import { useShortcut } from "@/components/useShortcut";
import { labelsOf } from "@/domain/documents/versions/labels";
import { Composer } from "@/domain/playground/Composer";
import { useInputs } from "@/domain/playground/useInputs";
import type { Step } from "@/domain/playground/usePlayground";
import { Variables } from "@/domain/playground/Variables";
import { type Version, variablesOf } from "@/domain/prompts/document";
import { promptQuery } from "@/domain/prompts/queries";
import { useAccess } from "@/session/access";
import { keptPrefix } from "@/session/useStoredState";
import styles from "./Forks.module.css";
import { LaneColumn } from "./LaneColumn";
import { useLanes } from "./useLanes";

/** The one button takes the first of these that any lane is ready for, in all that are. */
const urgency: Step[] = ["respond", "stop", "reply"];

const title = "Side by side";

export function SideBySidePage() {
  const { project, canEdit } = useAccess();
  const { name } = useParams({ from: "/shell/prompts/$name/side-by-side" });
  const prompt = useQuery(promptQuery(project, name));
  if (prompt.data && canEdit) {
    return <Lanes key={prompt.data.id} saved={prompt.data} />;
  }
  return (
    <>
      <PageHeader title={title} parent={<Parents name={name} />} />
      <Loaded query={prompt}>{() => <Empty icon={Columns2} title="Viewers cannot run prompts" />}</Loaded>
    </>
  );
}

function Parents({ name }: { name: string }) {
  return (
    <>
      <Link to="/prompts">Prompts</Link>
      <ChevronRight aria-hidden />
      <Link to="/prompts/$name" params={{ name }} activeOptions={{ exact: true }}>
        {name}
      </Link>
    </>
  );
}

function Lanes({ saved }: { saved: Version }) {
  const inputs = useInputs(`${keptPrefix(saved.id)}playground`);
  const { lanes, hasDraft, add } = useLanes(saved, inputs);
  const step = urgency.find((step) => lanes.some((lane) => lane.step === step)) ?? "start";
  const ready = lanes.filter((lane) => lane.step === step);
  const busy = lanes.some((lane) => lane.busy);
  const inEach = (some: typeof lanes, act: (lane: (typeof lanes)[0]) => unknown) => () => some.forEach(act);
  const take = inEach(busy ? [] : ready, (lane) => lane.take(step));
  useShortcut("Enter", () => step !== "stop" && take());
  const lacking = lanes.find(({ error }) => faultUnder(error, "variables"))?.error;

  function clear() {
    inputs.takeBackQuestion();
    for (const lane of lanes) {
      lane.clear();
    }
  }

  return (
    <>
      <PageHeader title={title} parent={<Parents name={saved.name} />}>
        {step !== "stop" && lanes.some(({ runID }) => runID) && (
          <Button variant="ghost" icon={Eraser} onClick={clear}>
            Clear
          </Button>
        )}
        <Button icon={Plus} disabled={!add} onClick={add || undefined}>
          Add a column
        </Button>
      </PageHeader>
      <Form
        className={styles.shared}
        error={lacking}
        onSubmit={take}
        onInput={inEach(lanes, (lane) => lane.dismissError())}
      >
        <Variables
          names={[...new Set(lanes.flatMap(({ document }) => (document ? variablesOf(document) : [])))]}
          values={inputs.variables}
          onChange={(variables) => inputs.set({ variables })}
        />
      </Form>
      <div className={styles.lanes}>
        {lanes.map((lane, i) => (
          <LaneColumn
            key={lane.id}
            lane={faultUnder(lane.error, "variables") ? { ...lane, error: null } : lane}
            name={`Column ${i + 1}`}
            versions={versionsOf(saved, hasDraft)}
            baseline={i > 0 ? lanes[0]?.runID : undefined}
            removable={lanes.length > 2}
            isChatting={lanes.some(({ run }) => run.transcript.summary?.status === "completed")}
          />
        ))}
      </div>
      <Composer
        inputs={inputs}
        status={ready.find(({ runID }) => runID)?.run.transcript.summary?.status}
        step={step}
        busy={busy}
        onTake={take}
        note="Each column reads for real. A write waits for your approval."
      />
    </>
  );
}

function versionsOf(saved: Version, hasDraft: boolean): Option<string>[] {
  const versions = Array.from({ length: saved.version }, (_, i) => saved.version - i).map((version) => ({
    value: String(version),
    label: facts(`Version ${version}`, ...labelsOf({ ...saved, version })),
  }));
  return [{ value: "", label: hasDraft ? "Draft" : `Latest, version ${saved.version}` }, ...versions];
}
