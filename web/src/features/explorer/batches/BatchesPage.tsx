import { useQuery } from "@tanstack/react-query";
import { useParams } from "@tanstack/react-router";
import { Layers } from "lucide-react";
import { PageBody } from "@/components/Page";
import { Empty, Loaded } from "@/components/States";
import { useProject } from "@/session/access";
import { PipelineTab } from "../PipelineTab";
import { UploadButton } from "../upload/UploadButton";
import { BatchCard } from "./BatchCard";
import styles from "./Batches.module.css";
import { batchesQuery } from "./queries";

export function BatchesPage() {
  const { name } = useParams({ from: "/shell/pipelines/$name/batches" });
  return (
    <PipelineTab name={name} actions={(pipeline) => <UploadButton pipeline={pipeline} />}>
      {() => <Batches pipeline={name} />}
    </PipelineTab>
  );
}

function Batches({ pipeline }: { pipeline: string }) {
  const query = useQuery(batchesQuery(useProject(), pipeline));
  return (
    <Loaded query={query}>
      {(batches) =>
        batches.length === 0 ? (
          <Empty icon={Layers} title="No batches yet">
            Each upload of rows is a batch, which can be tried on a few rows, given a budget and paused.
          </Empty>
        ) : (
          <PageBody>
            <div className={styles.cards}>
              {batches.map((batch) => (
                <BatchCard key={batch.id} pipeline={pipeline} batch={batch} />
              ))}
            </div>
          </PageBody>
        )
      }
    </Loaded>
  );
}
