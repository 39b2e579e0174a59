export type Mark = "secret" | "plain";

/** Which values of a request an owner has marked as secret or as plain, by their paths. */
export type Marks = Partial<Record<string, Mark>>;

/** A value of a request that can be marked. Its path, such as `headers.Accept`, is the server's name for it. */
export type Part = { path: string; label: string; value: string };

function decode(text: string): string {
  try {
    return decodeURIComponent(text.replaceAll("+", " "));
  } catch {
    return text;
  }
}

export function headerPart(name: string, value: string): Part {
  return { path: `headers.${name}`, label: `Header ${name}`, value };
}

export function queryPart(name: string, value: string): Part {
  return { path: `query.${name}`, label: `Query ${name}`, value };
}

/** Returns the segments of a URL's path and the values of its query, as they are written. */
export function urlParts(url: string): Part[] {
  const [, address = "", query = ""] = /^([^?#]*)\??([^#]*)/.exec(url) ?? [];
  const segments = address
    .split("/")
    .slice(3)
    .map((value, i) => ({ path: `path.${i + 1}`, label: `Path segment ${i + 1}`, value }));
  const pairs = query.split("&").map((pair) => {
    const [name = "", ...value] = pair.split("=");
    return value.length > 0 ? queryPart(decode(name), value.join("=")) : { path: "query", label: "Query", value: pair };
  });
  return [...segments, ...pairs].filter(({ value }) => value !== "");
}

/** Returns the marks of the paths that still have a value. The server refuses any other. */
export function marksOf(parts: Part[], marks: Marks): Record<string, Mark> {
  return Object.fromEntries(parts.flatMap(({ path }) => (marks[path] ? [[path, marks[path]]] : [])));
}
