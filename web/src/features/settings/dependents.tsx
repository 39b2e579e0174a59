import { api, body, type Schemas } from "@/api/client";
import { listPeople } from "@/api/queries";
import { listTokens } from "@/api/tokens";
import { FreshDependents, nameUses } from "@/components/Dependents";
import { projectsWith, useAccess } from "@/session/access";
import { describeGrants, type Grant } from "@/session/grants";
import { listInvitations } from "./lists";

const nameToken = ({ name }: Schemas["Token"]) => `The token ${name}`;
const nameInvitation = ({ email }: Schemas["Invitation"]) => `The invitation of ${email}`;

/** Names those who have a role in a project. */
export function ProjectDependents({ project }: { project: Schemas["Project"] }) {
  function withRoles(name: string, roles: Grant[]): string[] {
    const held = roles.filter((grant) => grant.project === project.name).map(({ role }) => ({ role }));
    return held.length > 0 ? [`${name}: ${describeGrants(held)}`] : [];
  }
  async function find() {
    const [people, tokens, invitations] = await Promise.all([listPeople(), listTokens(), listInvitations()]);
    return [
      ...people.flatMap(({ name, email, roles }) => withRoles(`${name} (${email})`, roles)),
      ...tokens.flatMap((token) => withRoles(nameToken(token), token.roles)),
      ...invitations.flatMap((invitation) => withRoles(nameInvitation(invitation), invitation.roles)),
    ];
  }
  return <FreshDependents title="These lose their roles in it" of={project.id} find={find} />;
}

/** Names the tokens and invitations that stop working when a person is removed. */
export function PersonDependents({ person }: { person: Schemas["Person"] }) {
  async function find() {
    const [all, invitations] = await Promise.all([listTokens(), listInvitations()]);
    const tokens = all.filter((token) => token.person === person.email);
    const makers = new Set([person, ...tokens].map(({ id }) => id));
    const ending = invitations.filter(({ made_by, email }) => makers.has(made_by) || email === person.email);
    return [...tokens.map(nameToken), ...ending.map(nameInvitation)];
  }
  return <FreshDependents title="These stop working" of={person.id} find={find} />;
}

/** Names the tokens and invitations that a token has made, and those that they have made in turn. */
export function TokenDependents({ id }: { id: string }) {
  const seesInvitations = projectsWith(useAccess().session, "viewer").length > 0;
  async function find() {
    const [tokens, invitations] = await Promise.all([listTokens(), seesInvitations ? listInvitations() : []]);
    const makers = new Set([id]);
    const isMade = ({ made_by }: { made_by: string }) => makers.has(made_by);
    for (const token of tokens) {
      if (isMade(token)) {
        makers.add(token.id); // a token is listed before any that it has made
      }
    }
    return [...tokens.filter(isMade).map(nameToken), ...invitations.filter(isMade).map(nameInvitation)];
  }
  return <FreshDependents title="These come from it, and stop working too" of={id} find={find} />;
}

/** Names the documents, in every project, that use a provider's models. */
export function ProviderDependents({ id }: { id: string }) {
  const params = { path: { ref: id } };
  const find = async () => nameUses(await body(api.GET("/api/v1/providers/{ref}/uses", { params })));
  return <FreshDependents title="These use its models" of={id} find={find} />;
}
