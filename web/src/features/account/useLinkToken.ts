import { useLocation } from "@tanstack/react-router";
import { useState } from "react";

/** Returns what follows the # of the page's link. It keeps that while the router moves on to a URL with none. */
export function useLinkToken(): string {
  const { hash } = useLocation();
  const [token, setToken] = useState(hash);
  if (hash && hash !== token) {
    setToken(hash);
  }
  return token;
}
