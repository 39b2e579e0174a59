import { Pencil, X } from "lucide-react";
import { asText } from "@/api/json";
import { Button, IconButton } from "@/components/Button";
import { Checkbox } from "@/components/Checkbox";
import { count, facts } from "@/components/format";
import { Menu, MenuItem } from "@/components/Menu";
import { Textarea } from "@/components/Textarea";
import { EditorSection } from "@/domain/prompts/editor/EditorSection";
import type { TypedResponse, TypedResponses } from "@/domain/runs/answering";
import type { Call, Entry } from "@/domain/runs/transcript";
import { callsOf, unseenCalls } from "./draft";
import styles from "./Forks.module.css";

type Props = { kept: Entry[]; results: TypedResponses; onResult: (callID: string, result?: TypedResponse) => void };

/** Lets a person write other results for the calls that a fork keeps, and that its model still sees. */
export function KeptResults({ kept, results, onResult }: Props) {
  const calls = callsOf(kept);
  const unseen = unseenCalls(kept);
  const unchanged = calls.filter(({ id }) => !results[id] && !unseen.has(id));
  const detail = facts(`${count(calls.length, "call")} kept`, unseen.size > 0 && `${unseen.size} no longer seen`);
  const menu = (
    <Menu
      trigger={
        <Button size="sm" variant="ghost" icon={Pencil} disabled={unchanged.length === 0}>
          Change a result
        </Button>
      }
    >
      {unchanged.map((call) => (
        <MenuItem key={call.id} onSelect={() => onResult(call.id, resultOf(call))}>
          <CallName call={call} />
        </MenuItem>
      ))}
    </Menu>
  );
  return (
    <EditorSection title="Tool results" detail={detail} action={menu}>
      {calls.map((call) => {
        const result = results[call.id];
        return result && <Result key={call.id} call={call} result={result} onChange={(to) => onResult(call.id, to)} />;
      })}
    </EditorSection>
  );
}

function resultOf({ status, result, error }: Call): TypedResponse {
  const is_error = status === "error" || status === "invalid" || status === "denied";
  return { content: is_error ? error : result, is_error };
}

function CallName({ call }: { call: Call }) {
  return (
    <span className={`truncate ${styles.callName}`}>
      Round {call.round}: <code>{call.name}</code> <span>{asText(call.arguments).slice(0, 200)}</span>
    </span>
  );
}

type ResultProps = { call: Call; result: TypedResponse; onChange: (result?: TypedResponse) => void };

function Result({ call, result, onChange }: ResultProps) {
  return (
    <div className={styles.result}>
      <div className={styles.line}>
        <CallName call={call} />
        <IconButton size="sm" icon={X} label="Keep the original result" onClick={() => onChange()} />
      </div>
      <Textarea
        mono
        rows={3}
        aria-label={`Result of ${call.name} in round ${call.round}`}
        value={result.content}
        onValue={(content) => onChange({ ...result, content })}
      />
      <Checkbox
        label="It is an error"
        checked={result.is_error}
        onChecked={(is_error) => onChange({ ...result, is_error })}
      />
    </div>
  );
}
