import { useQuery } from "@tanstack/react-query";
import { useParams } from "@tanstack/react-router";
import { ChartColumn } from "lucide-react";
import { PageBody, Section } from "@/components/Page";
import { Empty, Loaded } from "@/components/States";
import { useProject } from "@/session/access";
import { Progress } from "../batches/Progress";
import { PipelineTab } from "../PipelineTab";
import { statsQuery } from "../queries";
import { ByTool } from "./ByTool";
import { OverTime } from "./OverTime";

export function ChartsPage() {
  const { name } = useParams({ from: "/shell/pipelines/$name/charts" });
  return <PipelineTab name={name}>{() => <Charts pipeline={name} />}</PipelineTab>;
}

function Charts({ pipeline }: { pipeline: string }) {
  const query = useQuery(statsQuery(useProject(), pipeline));
  return (
    <Loaded query={query}>
      {(stats) =>
        Object.values(stats.counts).some(Boolean) ? (
          <PageBody>
            <Section title="Tasks">
              <Progress pipeline={pipeline} counts={stats.counts} />
            </Section>
            <OverTime stats={stats} />
            {stats.tools.length > 0 && (
              <Section title="By tool">
                <ByTool pipeline={pipeline} tools={stats.tools} />
              </Section>
            )}
          </PageBody>
        ) : (
          <Empty icon={ChartColumn} title="Nothing to chart yet">
            Once rows have run, their tool calls, cost and reviews are summed up here.
          </Empty>
        )
      }
    </Loaded>
  );
}
