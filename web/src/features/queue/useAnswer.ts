import { useMutation } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useState } from "react";
import { untilReconnected } from "@/api/connection";
import { hasStatus } from "@/api/problem";
import { printJSON, tryJSON } from "@/components/code/json";
import { useAccess } from "@/shell/access";
import type { Answer, Assignment } from "./answer";
import { assignmentAPI } from "./assignments";

const typingPauseMS = 600;

/** The browser's copy of what the person has typed and the server does not have yet. */
export function useUnsaved(id: string) {
  const key = `toolroom:answer:${useAccess().session.person?.id}:${id}`;
  return {
    read: () => tryJSON(localStorage.getItem(key) ?? "") as Answer | undefined,
    write: (answer: Answer) => localStorage.setItem(key, printJSON(answer)),
    drop: () => localStorage.removeItem(key),
  };
}

/** A person's answer, which is saved as their draft whenever they pause, unless `paused`. */
export function useAnswer({ id, status, answer: draft }: Assignment, paused: boolean) {
  const { saveDraft } = assignmentAPI(useAccess().project, id);
  const unsaved = useUnsaved(id);
  const [typed, setTyped] = useState(unsaved.read);
  const saving = useMutation({
    mutationFn: saveDraft,
    onSuccess(_, saved) {
      if (printJSON(unsaved.read() ?? null) === printJSON(saved)) {
        unsaved.drop();
      }
    },
    onError(error): void {
      if (hasStatus(error, 0)) {
        void untilReconnected().then(saving.reset);
      }
    },
  });

  const isSent = typed === undefined || typed === saving.variables;
  const isDue = !isSent && status === "claimed" && !paused && !saving.isPending && !hasStatus(saving.error, 409);
  useEffect(() => {
    if (isDue && typed) {
      const timer = setTimeout(saving.mutate, typingPauseMS, typed);
      return () => clearTimeout(timer);
    }
  }, [isDue, typed, saving.mutate]);

  const saveNow = useEffectEvent(() => isDue && typed && saving.mutate(typed));
  useEffect(() => () => void saveNow(), []);

  return {
    answer: typed ?? draft,
    setAnswer(answer: Answer) {
      setTyped(answer);
      unsaved.write(answer);
    },
    isSaved: isSent && (typed === undefined || saving.isSuccess),
    error: saving.error,
    /** Forgets a refusal, so that the answer is sent again. */
    retry: saving.reset,
    discard: unsaved.drop,
  };
}
