import { useRouter } from "@tanstack/react-router";
import { useEffect } from "react";

/** The link that was last followed from each entry of the tab's history. */
const followed = new Map<string | undefined, string>();

/**
 * Once a page has loaded, this brings back the link by which a person left it, if they have come back, and otherwise
 * the part that its URL names. The router looks for that part before the page's data has come.
 */
export function useOpeningScroll(isLoaded: boolean) {
  const { history } = useRouter();
  useEffect(() => {
    if (!isLoaded) {
      return;
    }
    const entry = () => history.location.state.key;
    const link = [...document.links].find(({ href }) => href === followed.get(entry()));
    if (link) {
      link.focus();
    } else {
      document.getElementById(location.hash.slice(1))?.scrollIntoView();
    }

    function remember({ target }: MouseEvent) {
      const link = (target as Element).closest<HTMLAnchorElement>("main a");
      if (link) {
        followed.set(entry(), link.href);
      }
    }
    document.addEventListener("click", remember, { capture: true });
    return () => document.removeEventListener("click", remember, { capture: true });
  }, [isLoaded, history]);
}
