import { expect, test } from "vitest";
import { accessOf, type Role } from "./access";

function sessionWith(roles: Record<string, Role>) {
  const projects = Object.entries(roles).map(([name, role]) => ({ id: name, name, roles: [role] }));
  return { org: { id: "org", name: "org" }, admin: false, projects };
}

test.each<[Record<string, Role>, string | undefined, object]>([
  [{ alpha: "owner", default: "viewer" }, undefined, { project: "default", canView: true, canEdit: false }],
  [{ alpha: "owner", default: "viewer" }, "alpha", { project: "alpha", canView: true, canEdit: true }],
  [{ default: "tasker", support: "viewer" }, undefined, { project: "support", canView: true, canEdit: false }],
  [{ alpha: "runner", support: "reviewer" }, undefined, { project: "support", canView: false, canWork: true }],
  [{ support: "runner" }, undefined, { project: "support", canView: false, canEdit: false }],
  [{ default: "owner" }, "other", { project: "other", canView: false, canEdit: false }],
  [{}, undefined, { project: "default", canView: false, canEdit: false }],
])("with the roles %j, asking for %s gives %j", (roles, asked, access) => {
  expect(accessOf(sessionWith(roles), asked)).toMatchObject(access);
});
