import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { Link, useParams, useSearch } from "@tanstack/react-router";
import { ChevronRight } from "lucide-react";
import { body } from "@/api/client";
import { exactAPI } from "@/api/exactAPI";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { PageHeader } from "@/components/Page";
import { ErrorState, Loaded, Loading } from "@/components/States";
import { Time } from "@/components/Time";
import { useProject } from "@/session/access";
import type { Version } from "../document";
import { promptQuery } from "../queries";
import { labelsOf } from "./labels";
import { VersionDetail } from "./VersionDetail";
import styles from "./Versions.module.css";

export function VersionsPage() {
  const project = useProject();
  const { name } = useParams({ from: "/shell/prompts/$name/versions" });
  const history = useInfiniteQuery({
    queryKey: ["prompts", project, name, "versions"],
    queryFn: ({ pageParam: cursor }) =>
      body(
        exactAPI.GET("/api/v1/prompts/{ref}/versions", {
          params: { path: { ref: name }, query: { project, cursor, limit: 50 } },
        }),
      ),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next_cursor || undefined,
  });
  const versions = history.data?.pages.flatMap(({ items }) => items) ?? [];
  const { version = versions[0]?.version, against } = useSearch({ from: "/shell/prompts/$name/versions" });
  const chosen = useQuery({ ...promptQuery(project, `${name}@${version}`), enabled: version !== undefined });

  const parents = (
    <>
      <Link to="/prompts">Prompts</Link>
      <ChevronRight aria-hidden />
      <Link to="/prompts/$name" params={{ name }} activeOptions={{ exact: true }}>
        {name}
      </Link>
    </>
  );
  return (
    <>
      <PageHeader title="Versions" parent={parents} />
      {!history.data && (history.error ? <ErrorState error={history.error} onRetry={history.refetch} /> : <Loading />)}
      {history.data && (
        <div className={styles.panes}>
          <nav aria-label="Versions" className={styles.list}>
            {versions.map((item) => (
              <VersionLink key={item.version} version={item} chosen={item.version === version} />
            ))}
            {history.hasNextPage && (
              <Button variant="ghost" busy={history.isFetchingNextPage} onClick={() => history.fetchNextPage()}>
                Show older versions
              </Button>
            )}
          </nav>
          <div className={styles.detail}>
            <Loaded query={chosen}>
              {(loaded) => <VersionDetail key={version} version={loaded} against={against} />}
            </Loaded>
          </div>
        </div>
      )}
    </>
  );
}

function VersionLink({ version, chosen }: { version: Version; chosen: boolean }) {
  return (
    <Link
      to="/prompts/$name/versions"
      params={{ name: version.name }}
      search={{ version: version.version }}
      data-chosen={chosen || undefined}
    >
      <strong>Version {version.version}</strong>
      <Time at={version.created_at} />
      <span className={styles.labels}>
        {version.version === version.latest_version && <Badge>latest</Badge>}
        {labelsOf(version).map((label) => (
          <Badge key={label} tone="accent">
            {label}
          </Badge>
        ))}
      </span>
    </Link>
  );
}
