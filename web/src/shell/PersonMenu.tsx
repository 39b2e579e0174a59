import { useNavigate } from "@tanstack/react-router";
import { ChevronsUpDown, LogOut, UserRound } from "lucide-react";
import { api } from "@/api/client";
import { Menu, MenuChoice, MenuItem, MenuSeparator } from "@/components/Menu";
import { Monogram } from "@/components/Tile";
import { toastError } from "@/components/Toast";
import { useAccess } from "./access";
import styles from "./Sidebar.module.css";
import { chooseTheme, themes, useTheme } from "./theme";

/** Leaves nothing of the person in the browser: drafts are in its storage, and a new page empties its memory. */
async function signOut() {
  await api.DELETE("/api/v1/session");
  for (const key of Object.keys(localStorage).filter((key) => key.startsWith("toolroom:prompt:"))) {
    localStorage.removeItem(key);
  }
  location.assign("/sign-in");
}

export function PersonMenu() {
  const { person, token } = useAccess().session;
  const name = (person ?? token)?.name ?? "";
  const theme = useTheme();
  const navigate = useNavigate();

  const trigger = (
    <button type="button" className={styles.trigger} aria-label={`Account: ${name}`}>
      <Monogram name={name} round />
      <span className="truncate">{name}</span>
      <ChevronsUpDown aria-hidden />
    </button>
  );
  return (
    <Menu trigger={trigger} align="start">
      <MenuChoice label="Theme" value={theme} options={themes} onValue={chooseTheme} />
      <MenuSeparator />
      <MenuItem icon={UserRound} onSelect={() => navigate({ to: "/settings/account" })}>
        Account
      </MenuItem>
      <MenuItem icon={LogOut} onSelect={() => signOut().catch(toastError)}>
        Sign out
      </MenuItem>
    </Menu>
  );
}
