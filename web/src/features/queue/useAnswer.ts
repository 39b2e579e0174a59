import { useMutation } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useState } from "react";
import { busyPauseMS, untilReconnected } from "@/api/connection";
import { printJSON, tryJSON } from "@/api/json";
import { hasStatus, isBusy } from "@/api/problem";
import { type Answer, type Assignment, isBlank } from "@/domain/assignments/answer";
import { useAccess } from "@/session/access";
import { useStorageKey } from "@/session/storage";
import { assignmentAPI } from "./assignments";

const typingPauseMS = 600;

type BrowserCopy = { answer: Answer; saved?: boolean };

/**
 * The browser's copy of what a person has typed. The server drops their draft with their claim, but this copy stays.
 */
export function useBrowserCopy(id: string) {
  const key = useStorageKey("answer", id);
  const read = () => tryJSON(localStorage.getItem(key) ?? "") as BrowserCopy | undefined;
  const write = (stored: BrowserCopy) => localStorage.setItem(key, printJSON(stored));
  return {
    read,
    write,
    markSaved(answer: Answer) {
      if (printJSON(read()?.answer ?? null) === printJSON(answer)) {
        write({ answer, saved: true });
      }
    },
    drop: () => localStorage.removeItem(key),
  };
}

/** A person's answer, which is saved as their draft whenever they pause, unless `paused`. */
export function useAnswer({ id, status, answer: draft }: Assignment, paused: boolean) {
  const { saveDraft } = assignmentAPI(useAccess().project, id);
  const copy = useBrowserCopy(id);
  const [typed, setTyped] = useState(() => {
    const stored = copy.read();
    // A copy that was saved may have been replaced since, by work in another browser.
    const mayBeOutdated = stored?.saved && !isBlank(draft);
    return status === "submitted" || mayBeOutdated ? undefined : stored?.answer;
  });
  const answer = typed ?? draft;
  const saving = useMutation({
    mutationFn: saveDraft,
    onSuccess: (_, saved) => copy.markSaved(saved),
    onError(error): void {
      if (hasStatus(error, 0)) {
        void untilReconnected().then(saving.reset);
      }
    },
  });

  const isSent = typed === undefined || typed === saving.variables;
  const holdsClaim = status === "claimed" && !hasStatus(saving.error, 409);
  const isDue = !isSent && holdsClaim && !paused && !saving.isPending;
  useEffect(() => {
    if (isDue && typed) {
      const timer = setTimeout(saving.mutate, typingPauseMS, typed);
      return () => clearTimeout(timer);
    }
  }, [isDue, typed, saving.mutate]);

  useEffect(() => {
    if (isBusy(saving.error)) {
      const timer = setTimeout(saving.reset, busyPauseMS); // which makes the answer due again
      return () => clearTimeout(timer);
    }
  }, [saving.error, saving.reset]);

  const saveNow = useEffectEvent(() => isDue && typed && saving.mutate(typed));
  useEffect(() => () => void saveNow(), []);

  const savedLatest = isSent && saving.isSuccess;
  return {
    answer,
    setAnswer(changed: Answer) {
      setTyped(changed);
      copy.write({ answer: changed });
    },
    isSaved: typed === undefined || savedLatest,
    error: saving.error,
    /** Forgets a refusal, so that the answer is sent again. */
    retry: saving.reset,
    discard: copy.drop,
  };
}
