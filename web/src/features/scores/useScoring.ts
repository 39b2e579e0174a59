import { useInfiniteQuery, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { hasStatus } from "@/api/problem";
import { giveScore, scoresKey, withdrawScore } from "@/domain/runs/scores/queries";
import { useProject } from "@/session/access";
import type { QueueFilter } from "./filter";
import { queueQuery, transcriptQuery } from "./queries";

/** The next page of the queue is fetched when no more than this many runs are left of the last. */
const fewLeft = 5;

/** What the person has said of a run, as it is stored. */
type Given = { yes: boolean; comment: string };

/** Stores what a person says of a run, or withdraws their score if that is nothing. It may be gone already. */
function store(project: string, id: string, name: string, said?: Given): Promise<unknown> {
  return said
    ? giveScore(project, id, { name, value: said.yes, comment: said.comment })
    : withdrawScore(project, id, name).catch((error) => hasStatus(error, 404) || Promise.reject(error));
}

export type Scoring = ReturnType<typeof useScoring>;

/**
 * Takes a person through a score's queue. It moves on only when a score is stored, so a failure leaves the run and its
 * comment on the screen. `run` is undefined while the queue loads, and past its end.
 */
export function useScoring(name: string, filter: QueueFilter) {
  const project = useProject();
  const client = useQueryClient();
  const queue = useInfiniteQuery(queueQuery(project, name, filter));
  const runs = queue.data?.pages.flatMap(({ items }) => items) ?? [];
  const [position, setPosition] = useState(0);
  const [given, setGiven] = useState<Record<string, Given | undefined>>({});
  const [comments, setComments] = useState<Record<string, string>>({});

  const run = runs[position];
  const id = run?.id ?? "";
  const comment = comments[id] ?? "";
  const transcript = useQuery({ ...transcriptQuery(project, id), enabled: id !== "" });
  const nextID = runs[position + 1]?.id ?? "";
  useQuery({ ...transcriptQuery(project, nextID), enabled: nextID !== "" });

  const { hasNextPage, isFetching, isError, fetchNextPage } = queue;
  const needsMore = hasNextPage && !isFetching && !isError && runs.length - position <= fewLeft;
  useEffect(() => {
    if (needsMore) {
      void fetchNextPage();
    }
  }, [needsMore, fetchNextPage]);

  const isSaving = useRef(false); // the mutation's own state lags a key press behind
  const save = useMutation({
    async mutationFn({ id, at, said }: { id: string; at: number; said?: Given }) {
      try {
        await store(project, id, name, said);
      } finally {
        isSaving.current = false;
      }
      setGiven((all) => ({ ...all, [id]: said }));
      setPosition(said ? at + 1 : at);
      void client.invalidateQueries({ queryKey: scoresKey, refetchType: "none" });
    },
  });

  function say(said?: Given) {
    if (!isSaving.current) {
      isSaving.current = true;
      save.mutate({ id, at: position, said });
    }
  }

  function move(by: number) {
    if (!isSaving.current) {
      save.reset();
      setPosition(position + by);
    }
  }

  const scored = Object.values(given).filter(Boolean).length;
  return {
    /** After a failure it asks only for the page that is missing, as the others would come back without the scored runs. */
    queue: { error: queue.error, refetch: queue.data ? fetchNextPage : queue.refetch, hasNextPage },
    run,
    transcript,
    /** Whether every run of the queue has been shown. */
    isOver: queue.data !== undefined && !run && !hasNextPage,
    position,
    /** Of the runs that are loaded. There may be more. */
    length: runs.length,
    scored,
    given: given[id],
    previous: given[runs[position - 1]?.id ?? ""],
    comment,
    error: save.error,
    setComment: (text: string) => setComments({ ...comments, [id]: text }),
    say: (yes: boolean) => say({ yes, comment: comment.trim() }),
    withdraw: () => say(undefined),
    back: () => move(-1),
    next: () => move(1),
  };
}
