import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import type { Schemas } from "@/api/client";
import { sentence } from "@/api/problem";
import { closePopup, failureIn, openPopup } from "./popup";

/** How often a sign-in that is under way is looked at. */
export const signInPollMS = 700;

export type SignInPopup<Target> = ReturnType<typeof useSignInPopup<Target>>;

/** Runs an OAuth sign-in in a popup. Its caller finds out from the server when that has succeeded, and calls `close`. */
export function useSignInPopup<Target>(begin: (target: Target) => Promise<Schemas["EndpointSignIn"]>) {
  const popup = useRef<Window>(null);
  const [blockedURL, setBlockedURL] = useState<string>();
  const [refusal, setRefusal] = useState<string>();
  const signIn = useMutation({ mutationFn: begin });

  const isUnderWay = signIn.isSuccess;
  useEffect(() => {
    if (isUnderWay) {
      const timer = setInterval(() => setRefusal((last) => failureIn(popup.current) ?? last), signInPollMS);
      return () => clearInterval(timer);
    }
  }, [isUnderWay]);
  // A call's Connect button can go with its wait, before it has seen the sign-in end.
  useEffect(() => () => closePopup(popup.current), []);

  function open(url: string) {
    closePopup(popup.current);
    popup.current = openPopup(url);
    setBlockedURL(popup.current ? undefined : url);
  }

  function start(target: Target) {
    setRefusal(undefined);
    signIn.mutate(target, { onSuccess: ({ authorization_url }) => open(authorization_url) });
  }

  function close() {
    closePopup(popup.current);
    setBlockedURL(undefined);
    signIn.reset();
  }

  const failure = signIn.error?.message ?? (refusal && sentence(refusal));
  return {
    /** What is being signed in to, as it was when this attempt began. */
    target: signIn.variables,
    failure: blockedURL ? "The browser blocked the window. Open it here." : failure,
    busy: signIn.isPending,
    start,
    // A browser allows a popup straight after a click, with no request between.
    reopen: (target: Target) => (blockedURL ? open(blockedURL) : start(target)),
    close,
  };
}
