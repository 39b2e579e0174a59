import { useNavigate } from "@tanstack/react-router";
import { ChevronsUpDown, LogOut, UserRound } from "lucide-react";
import { Menu, MenuChoice, MenuItem, MenuSeparator } from "@/components/Menu";
import { Monogram } from "@/components/Tile";
import { toastError } from "@/components/Toast";
import { useAccess } from "./access";
import styles from "./Sidebar.module.css";
import { signOut } from "./signOut";
import { chooseTheme, themes, useTheme } from "./theme";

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
