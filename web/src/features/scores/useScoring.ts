import { useInfiniteQuery, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { hasStatus } from "@/api/problem";
import { giveScore, scoresKey, withdrawScore } from "@/domain/runs/scores/queries";
import { useProject } from "@/session/access";
import type { QueueFilter } from "./filter";
import { queueQuery, transcriptQuery } from "./queries";

/** The next page of the queue is fetched when no more than this many runs are left of the last. */
const fewLeft = 5;

/** What the person has said of a run, as it is stored. */
type Given = { yes: boolean; comment: string };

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

  /** Stores what the person says of the run, or withdraws their score if that is nothing. */
  const save = useMutation({
    async mutationFn(said: Given | undefined) {
      if (said) {
        await giveScore(project, id, { name, value: said.yes, comment: said.comment });
      } else {
        await withdrawScore(project, id, name).catch((error) => hasStatus(error, 404) || Promise.reject(error));
      }
      setGiven((all) => ({ ...all, [id]: said }));
      setPosition(said ? position + 1 : position);
      void client.invalidateQueries({ queryKey: scoresKey, refetchType: "none" });
    },
  });

  function move(by: number) {
    if (!save.isPending) {
      save.reset();
      setPosition(position + by);
    }
  }

  const scored = Object.values(given).filter(Boolean).length;
  return {
    queue,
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
    say: (yes: boolean) => save.isPending || save.mutate({ yes, comment: comment.trim() }),
    withdraw: () => save.isPending || save.mutate(undefined),
    back: () => move(-1),
    next: () => move(1),
  };
}
