import { CallResult } from "./CallResult";
import styles from "./Conversation.module.css";
import { LiveCall } from "./LiveCall";
import { ProgramCalls } from "./ProgramCalls";
import { type Call, isFinal, type Transcript } from "./transcript";

type Props = {
  runID: string;
  /** The client's call, and then any that its program has made. */
  calls: Call[];
  /** Given only while the calls can change. */
  progress?: Transcript["progress"];
};

/** All that the run of a toolset holds: one call of an MCP client, and what came of it. */
export function ClientCall({ runID, calls: [call, ...made], progress }: Props) {
  return (
    call && (
      <div className={styles.step}>
        <LiveCall call={call} progress={progress}>
          {made.length > 0 && <ProgramCalls runID={runID} calls={made} progress={progress} />}
        </LiveCall>
        {isFinal(call) && (
          <section aria-label={call.status === "ok" ? "Result" : "Error"}>
            <CallResult runID={runID} call={call} />
          </section>
        )}
      </div>
    )
  );
}
