import { Monitor, Moon, Sun } from "lucide-react";
import { useSyncExternalStore } from "react";
import { createStore } from "./store";

export const themes = [
  { value: "system", label: "System", icon: Monitor },
  { value: "light", label: "Light", icon: Sun },
  { value: "dark", label: "Dark", icon: Moon },
] as const;

type Theme = (typeof themes)[number]["value"];

const storageKey = "toolroom.theme";
const current = createStore<Theme>("system");

function apply(theme: Theme) {
  document.documentElement.dataset.theme = theme;
  current.set(theme);
}

/** Applies the theme that was last chosen in this browser. The app calls it before its first paint. */
export function applyStoredTheme() {
  apply(themes.find(({ value }) => value === localStorage.getItem(storageKey))?.value ?? "system");
}

/** Applies a theme, and stores the choice in this browser. */
export function chooseTheme(theme: Theme) {
  localStorage.setItem(storageKey, theme);
  apply(theme);
}

export function useTheme(): Theme {
  return useSyncExternalStore(current.subscribe, current.get);
}
