import { useQuery } from "@tanstack/react-query";
import { Boxes, Plug } from "lucide-react";
import { useState } from "react";
import { sentence } from "@/api/problem";
import { DialogButton } from "@/components/DialogButton";
import { NoMatch } from "@/components/filters/NoMatch";
import { matching } from "@/components/filters/search";
import { count } from "@/components/format";
import { SearchInput } from "@/components/Input";
import { Notice } from "@/components/Notice";
import { Section } from "@/components/Page";
import { Empty, Loaded } from "@/components/States";
import { variablesOf } from "@/domain/prompts/document";
import { offerQuery, type Toolset, type ToolsetVersion } from "@/domain/toolsets/queries";
import { useAccess } from "@/session/access";
import { ConnectDialog } from "./connect/ConnectDialog";
import { type OfferedTool, OfferedToolRow } from "./OfferedToolRow";
import { TokensLacking } from "./TokensLacking";
import styles from "./Toolsets.module.css";

/** What clients get of the latest version, with its endpoints as they are now, and the way to connect one. */
export function Offer({ saved, draft }: { saved: ToolsetVersion; draft?: Toolset }) {
  const hasDraft = draft !== undefined;
  const { project, canEdit } = useAccess();
  const offer = useQuery(offerQuery(project, saved));
  const connect = (
    <DialogButton
      label="Connect a client"
      icon={Plug}
      variant={offer.data?.items.length && !hasDraft ? "primary" : undefined}
    >
      {(close) => <ConnectDialog latest={saved} onClose={close} />}
    </DialogButton>
  );
  const drafted = variablesOf({ model: "", messages: [], bindings: draft?.bindings });
  const added = drafted.filter((variable) => !saved.variables.includes(variable));
  const description = `Version ${saved.version}${hasDraft ? ", without your draft" : ""}`;
  return (
    <div className={styles.offer}>
      <Section title="What a client gets" description={description} actions={connect}>
        <TokensLacking name={saved.name} selector="latest" variables={saved.variables} />
        <TokensLacking name={saved.name} selector="latest" variables={added} when="once you save" />
        <Loaded query={offer}>
          {({ items, warnings = [] }) => (
            <>
              {warnings.map((warning) => (
                <Notice key={warning} tone="warning">
                  {sentence(warning)}
                </Notice>
              ))}
              {saved.variables.length > 0 && (
                <p className={styles.note}>A client's token gives the value of {saved.variables.join(", ")}.</p>
              )}
              {items.length > 0 ? (
                <OfferedTools tools={items} />
              ) : (
                <Empty icon={Boxes} title="No tools">
                  {canEdit && warnings.length === 0 && "Add a tool, or bind an endpoint's, and then save."}
                </Empty>
              )}
            </>
          )}
        </Loaded>
      </Section>
    </div>
  );
}

/** A toolset may have thousands. The others are reached by the search box. */
const mostShown = 100;
const worthASearchBox = 10;

function OfferedTools({ tools }: { tools: OfferedTool[] }) {
  const [search, setSearch] = useState("");
  const found = matching(tools, search, ({ name, description, endpoint }) => `${name} ${description} ${endpoint}`);
  const unlisted = tools.filter((tool) => tool.search).length;
  return (
    <>
      {unlisted > 0 && (
        <p className={styles.note}>
          In place of {count(unlisted, "tool")} marked Search, a client's list has <code>search_tools</code> and{" "}
          <code>call_tool</code>.
        </p>
      )}
      {(tools.length >= worthASearchBox || search) && (
        <SearchInput label={`Search ${count(tools.length, "tool")}`} value={search} onValue={setSearch} />
      )}
      {found.length > 0 ? (
        <ul aria-label="Offered tools" className={styles.tools}>
          {found.slice(0, mostShown).map((tool) => (
            <OfferedToolRow key={tool.name} tool={tool} />
          ))}
        </ul>
      ) : (
        <NoMatch noun="tool" by="search" />
      )}
      {found.length > mostShown && (
        <p className={styles.note}>And {count(found.length - mostShown, "other")}. Search to see them.</p>
      )}
    </>
  );
}
