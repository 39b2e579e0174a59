import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { tokensQuery } from "@/api/tokens";
import { count } from "@/components/format";
import { Notice } from "@/components/Notice";
import { useAccess } from "@/session/access";
import { isLimitedTo, lackedBy } from "./tokens";

type Props = {
  name: string;
  /** `latest`, or a label. */
  selector: string;
  /** Those that the version behind that selector reads, or is about to. */
  variables: string[];
  /** Says from when the calls fail, if they do not yet. */
  when?: string;
};

const mostNamed = 5;

/** Warns of the tokens that are limited to a toolset, and have no value for a variable that it reads. */
export function TokensLacking({ name, selector, variables, when }: Props) {
  const { project, canEdit } = useAccess();
  const { data = [] } = useQuery({ ...tokensQuery, enabled: canEdit && variables.length > 0 });
  const reaches = (ref: string) => ref === `${name}@${selector}` || (ref === name && selector === "latest");
  const hasExpired = (expiry?: string) => expiry !== undefined && new Date(expiry) <= new Date();
  const tokens = data.filter(
    (token) =>
      isLimitedTo(token, project, reaches) && !hasExpired(token.expires_at) && lackedBy(token, variables).length > 0,
  );
  if (tokens.length === 0) {
    return null;
  }
  const lacked = [...new Set(tokens.flatMap((token) => lackedBy(token, variables)))].join(" or ");
  const names = tokens.slice(0, mostNamed).map((token) => `“${token.name}”`);
  const others = tokens.length > mostNamed ? ` and ${count(tokens.length - mostNamed, "other")}` : "";
  const title = `${count(tokens.length, "token")} ${tokens.length === 1 ? "has" : "have"} no value for ${lacked}`;
  return (
    <Notice tone="warning" title={title}>
      A tool that needs it {when ? "will fail" : "fails"} for {names.join(", ")}
      {others}
      {when && ` ${when}`}. Add the value to the limits under <Link to="/settings/tokens">API tokens</Link>.
    </Notice>
  );
}
