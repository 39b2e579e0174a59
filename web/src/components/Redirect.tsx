import { type NavigateOptions, useRouter } from "@tanstack/react-router";
import { useEffect, useState } from "react";

/** Replaces the page with another. The router's own Navigate starts again at each render, and so can loop. */
export function Redirect(props: NavigateOptions) {
  const router = useRouter();
  const [target] = useState(props);
  useEffect(() => void router.navigate({ ...target, replace: true }), [router, target]);
  return null;
}
