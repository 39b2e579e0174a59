import { queryOptions, skipToken } from "@tanstack/react-query";
import { api, body, sendBy } from "@/api/client";
import { exactAPI } from "@/api/exactAPI";
import { Problem } from "@/api/problem";
import type { Settings } from "@/domain/batches/settings";
import { keyOf, readParams, type Source } from "./source";

/** Asks the server what it would make of a file. It does nothing until there is a source. */
export function previewQuery(project: string, ref: string, source?: Source) {
  const query = { project, ...(source && readParams(source)) };
  const read = async (source: Source, signal: AbortSignal) =>
    body(
      exactAPI.POST("/api/v1/pipelines/{ref}/preview", {
        params: { path: { ref }, query },
        signal,
        ...sending(await contentOf(source)),
      }),
    );
  return queryOptions({
    queryKey: ["preview", ref, source && keyOf(source), query],
    queryFn: source ? ({ signal }) => read(source, signal) : skipToken,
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
    header: { "Idempotency-Key": keyOf(source) },
  };
  const content = await contentOf(source);
  return body(
    api.POST("/api/v1/pipelines/{ref}/tasks", {
      params,
      signal,
      ...sending(content),
      fetch: (request) => sendBy(() => transfer(request, content, onProgress), request),
    }),
  );
}

/** Returns the rows by themselves, or in a form with the files that they name. */
async function contentOf({ file, attached }: Source): Promise<File | FormData> {
  await mustBeUnchanged(file, "the file");
  if (!attached) {
    return file;
  }
  const form = new FormData();
  form.append("rows", file);
  for (const named of attached.files) {
    await mustBeUnchanged(named, `the file ${named.name}`);
    form.append("files", named);
  }
  return form;
}

/** A file that was saved again since it was chosen would pass for a lost connection. */
async function mustBeUnchanged(file: File, called: string) {
  await file
    .slice(0, 1)
    .arrayBuffer()
    .catch(() => Promise.reject(new Problem(422, { detail: `${called} has changed or moved. Choose it again.` })));
}

/** Makes content a request's body. The browser gives a form its type, which has the boundary. */
function sending(content: File | FormData) {
  const type = content instanceof File ? "application/octet-stream" : null;
  return { body: "", bodySerializer: () => content, headers: { "Content-Type": type } };
}

/** Like fetch, which cannot tell how much of a body has been sent. */
function transfer(request: Request, content: File | FormData, onProgress: Upload["onProgress"]): Promise<Response> {
  return new Promise((resolve, reject) => {
    const xhr = new XMLHttpRequest();
    xhr.open(request.method, request.url);
    for (const [name, value] of request.headers) {
      // A form is encoded anew here, with another boundary.
      if (name !== "content-type" || content instanceof File) {
        xhr.setRequestHeader(name, value);
      }
    }
    xhr.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    xhr.onload = () => {
      const headers = { "Content-Type": xhr.getResponseHeader("Content-Type") ?? "" };
      resolve(new Response(xhr.responseText, { status: xhr.status, headers }));
    };
    xhr.onerror = reject;
    xhr.onabort = reject;
    request.signal.onabort = () => xhr.abort();
    xhr.send(content);
  });
}
