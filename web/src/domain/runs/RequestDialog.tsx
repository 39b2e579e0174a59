import { useQuery } from "@tanstack/react-query";
import { printJSON } from "@/api/json";
import { CodeBlock } from "@/components/code/CodeBlock";
import { Dialog, DialogBody } from "@/components/Dialog";
import { Loaded } from "@/components/States";
import { useProject } from "@/session/access";
import styles from "./Conversation.module.css";
import { providerRequestQuery } from "./queries";
import { DemoBadge } from "./status";

type Props = { runID: string; turn: number; onClose: () => void };

/** Shows the request that the model's provider gets for one turn of a run. */
export function RequestDialog({ runID, turn, onClose }: Props) {
  const request = useQuery(providerRequestQuery(useProject(), runID, turn));
  const model = request.data?.model ?? "the provider";
  const description = (
    <>
      The body that is sent to {model}. <DemoBadge model={model} />
    </>
  );
  return (
    <Dialog size="lg" title={`Request for turn ${turn}`} description={description} onClose={onClose}>
      <DialogBody>
        <Loaded query={request}>
          {({ body }) => <CodeBlock unfolded className={styles.output} code={printJSON(body)} />}
        </Loaded>
      </DialogBody>
    </Dialog>
  );
}
