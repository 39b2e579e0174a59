import { useQuery } from "@tanstack/react-query";
import { Link, useParams } from "@tanstack/react-router";
import { PageBody, PageHeader } from "@/components/Page";
import { Loaded } from "@/components/States";
import { checkQuery } from "@/domain/suites/checks/queries";
import { CheckBadge } from "@/domain/suites/checks/status";
import { useAccess } from "@/session/access";
import { Changes } from "./Changes";
import { CheckActions } from "./CheckActions";
import { Overview } from "./Overview";
import { Results } from "./Results";
import { Scores } from "./Scores";
import { Substitutions } from "./Substitutions";
import { Tags } from "./Tags";
import { useOpeningScroll } from "./useOpeningScroll";
import { Variants } from "./Variants";

/** A check's answer, and then the evidence for it. A part that a check has nothing for is left out. */
export function CheckPage() {
  const { name, id } = useParams({ from: "/shell/suites/$name/checks/$id" });
  const { project, canEdit } = useAccess();
  const query = useQuery(checkQuery(project, id));
  const check = query.data;
  useOpeningScroll(check !== undefined);
  const parent =
    check?.suite_version === 0 ? (
      <Link to="/suites">Suites</Link>
    ) : (
      <Link to="/suites/$name" params={{ name }}>
        {name}
      </Link>
    );
  return (
    <>
      <PageHeader title={id} parent={parent} detail={check && <CheckBadge check={check} />}>
        {check && canEdit && <CheckActions check={check} />}
      </PageHeader>
      <Loaded query={query}>
        {(check) => (
          <PageBody key={id}>
            <Overview check={check} />
            <Variants check={check} />
            <Scores check={check} />
            <Changes check={check} />
            <Tags check={check} />
            <Substitutions check={check} />
            <Results check={check} />
          </PageBody>
        )}
      </Loaded>
    </>
  );
}
