import { queryOptions, skipToken } from "@tanstack/react-query";
import { api, body, sendBy } from "@/api/client";
import { exactAPI } from "@/api/exactAPI";
import { Problem } from "@/api/problem";
import type { Settings } from "@/domain/batches/settings";
import { readParams, type Source } from "./source";

/** Asks the server what it would make of a file. It does nothing until there is a source. */
export function previewQuery(project: string, ref: string, source?: Source) {
  const query = { project, ...(source && readParams(source)) };
  const read = async (file: File, signal: AbortSignal) =>
    body(
      exactAPI.POST("/api/v1/pipelines/{ref}/preview", {
        params: { path: { ref }, query },
        signal,
        ...(await contentOf(file)),
      }),
    );
  return queryOptions({
    queryKey: ["preview", ref, source?.key, query],
    queryFn: source ? ({ signal }) => read(source.file, signal) : skipToken,
    // It sends the whole file, so it is never repeated unasked.
    staleTime: Number.POSITIVE_INFINITY,
    retry: false,
    refetchOnReconnect: false,
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
}

type Upload = { source: Source; settings: Settings; signal: AbortSignal; onProgress: (share: number) => void };

/** Sends a file as a new batch. Sending the same source again returns the same batch. */
export async function upload(project: string, ref: string, { source, settings, signal, onProgress }: Upload) {
  const params = {
    path: { ref },
    query: { project, ...readParams(source), ...settings, name: settings.name || undefined },
    header: { "Idempotency-Key": source.key },
  };
  return body(
    api.POST("/api/v1/pipelines/{ref}/tasks", {
      params,
      signal,
      ...(await contentOf(source.file)),
      fetch: (request) => sendBy(() => transfer(request, source.file, onProgress), request),
    }),
  );
}

/** Makes a file a request's body. One that was saved again since it was chosen would pass for a lost connection. */
async function contentOf(file: File) {
  await file
    .slice(0, 1)
    .arrayBuffer()
    .catch(() => Promise.reject(new Problem(422, { detail: "the file has changed or moved. Choose it again." })));
  return { body: "", bodySerializer: () => file, headers: { "Content-Type": "application/octet-stream" } };
}

/** Like fetch, which cannot tell how much of a body has been sent. */
function transfer(request: Request, file: File, onProgress: Upload["onProgress"]): Promise<Response> {
  return new Promise((resolve, reject) => {
    const xhr = new XMLHttpRequest();
    xhr.open(request.method, request.url);
    for (const [name, value] of request.headers) {
      xhr.setRequestHeader(name, value);
    }
    xhr.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    xhr.onload = () => {
      const headers = { "Content-Type": xhr.getResponseHeader("Content-Type") ?? "" };
      resolve(new Response(xhr.responseText, { status: xhr.status, headers }));
    };
    xhr.onerror = reject;
    xhr.onabort = reject;
    request.signal.onabort = () => xhr.abort();
    xhr.send(file);
  });
}
