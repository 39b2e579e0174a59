import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { PageHeader } from "@/components/Page";
import { LinkTabs } from "@/components/Tabs";
import styles from "./PipelineHeader.module.css";

const tabs = [
  { to: "/pipelines/$name", label: "Tasks" },
  { to: "/pipelines/$name/batches", label: "Batches" },
  { to: "/pipelines/$name/calls", label: "Tool calls" },
  { to: "/pipelines/$name/charts", label: "Charts" },
  { to: "/pipelines/$name/builder", label: "Builder" },
  { to: "/pipelines/$name/versions", label: "Versions" },
] as const;

type Props = {
  name: string;
  /** Follows the title: badges, say. */
  detail?: ReactNode;
  /** The page's actions. */
  children?: ReactNode;
};

export function PipelinesLink() {
  return (
    <Link to="/pipelines" activeOptions={{ exact: true }}>
      Pipelines
    </Link>
  );
}

/** The top of each of a pipeline's pages, with the tabs that lead to the others. */
export function PipelineHeader({ name, detail, children }: Props) {
  return (
    <>
      <PageHeader title={name} parent={<PipelinesLink />} detail={detail}>
        {children}
      </PageHeader>
      <div className={styles.tabs}>
        <LinkTabs label="Pipeline">
          {tabs.map(({ to, label }) => (
            <Link
              key={to}
              to={to}
              params={{ name }}
              activeOptions={{ exact: to === "/pipelines/$name", includeSearch: false }}
            >
              {label}
            </Link>
          ))}
        </LinkTabs>
      </div>
    </>
  );
}
