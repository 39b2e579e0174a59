import { useEffect } from "react";

/** Has the browser ask before a reload, for as long as one would lose something. */
export function useLeaveWarning(atRisk: boolean) {
  useEffect(() => {
    if (!atRisk) {
      return;
    }
    const warn = (event: Event) => event.preventDefault();
    window.addEventListener("beforeunload", warn);
    return () => window.removeEventListener("beforeunload", warn);
  }, [atRisk]);
}
