import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { ChevronsUpDown, LogOut, UserRound } from "lucide-react";
import { useState } from "react";
import { FormDialog } from "@/components/FormDialog";
import { count } from "@/components/format";
import { Menu, MenuChoice, MenuItem, MenuSeparator } from "@/components/Menu";
import { Monogram } from "@/components/Tile";
import { toastError } from "@/components/Toast";
import { chooseTheme, themes, useTheme } from "@/components/theme";
import { countDrafts } from "@/domain/documents/drafts/useDocumentDraft";
import { useAccess } from "@/session/access";
import { signOut } from "@/session/signOut";
import styles from "./Sidebar.module.css";

export function PersonMenu() {
  const { session } = useAccess();
  const name = (session.person ?? session.token)?.name ?? "";
  const theme = useTheme();
  const navigate = useNavigate();
  const [draftsAtRisk, setDraftsAtRisk] = useState(0);
  const leave = useMutation({ mutationFn: () => signOut(session) });

  function askOrLeave() {
    const drafts = countDrafts(session);
    return drafts > 0 ? setDraftsAtRisk(drafts) : leave.mutate(undefined, { onError: toastError });
  }

  const trigger = (
    <button type="button" className={styles.trigger} aria-label={`Account: ${name}`}>
      <Monogram name={name} round />
      <span className="truncate">{name}</span>
      <ChevronsUpDown aria-hidden />
    </button>
  );
  return (
    <>
      <Menu trigger={trigger} align="start">
        <MenuChoice label="Theme" value={theme} options={themes} onValue={chooseTheme} />
        <MenuSeparator />
        <MenuItem icon={UserRound} onSelect={() => navigate({ to: "/settings/account" })}>
          Account
        </MenuItem>
        <MenuItem icon={LogOut} onSelect={askOrLeave}>
          Sign out
        </MenuItem>
      </Menu>
      {draftsAtRisk > 0 && (
        <FormDialog
          danger
          size="sm"
          title={`Sign out and discard ${count(draftsAtRisk, "draft")}?`}
          description="Changes that you have not saved or published are kept only in this browser. The lists of prompts, toolsets and pipelines mark them."
          submitLabel="Sign out"
          status={leave}
          onSubmit={leave.mutate}
          onClose={() => setDraftsAtRisk(0)}
        />
      )}
    </>
  );
}
