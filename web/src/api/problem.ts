import type { components } from "./schema";

/** A request that the server refused, or that never reached it. */
export class Problem extends Error {
  /** 0 if there was no answer. */
  readonly status: number;
  /** The path of the field at fault, such as `auth.secret`, or nothing. */
  readonly field: string;
  /** What is wrong with that field, without its path. */
  readonly reason: string;
  /** All that the server has found at fault, such as a row and also the parameter that would let it be read. */
  readonly faults: components["schemas"]["ErrorDetail"][];

  constructor(status: number, body: components["schemas"]["ErrorModel"]) {
    super(sentence(describe(status, body.detail)));
    this.status = status;
    this.field = body.errors?.[0]?.location ?? "";
    this.reason = sentence(body.errors?.[0]?.message ?? this.message);
    this.faults = body.errors ?? [];
  }

  /** A fault that the app finds by itself, in the form of the server's. */
  static invalid(field: string, message: string): Problem {
    return new Problem(422, { detail: `${field}: ${message}`, errors: [{ location: field, message }] });
  }
}

const busyStatuses = [429, 503];

/** Returns what to say of a refusal. A proxy's has no detail. */
function describe(status: number, detail?: string): string {
  if (detail !== undefined) {
    return detail;
  }
  if (busyStatuses.includes(status)) {
    return "the server is busy; try again in a moment";
  }
  return `the server answered with status ${status}`;
}

/** Reports whether the server is busy, or cannot work for now, so that the same request may succeed later. */
export function isBusy(error: unknown): boolean {
  return busyStatuses.some((status) => hasStatus(error, status));
}

/** Reports whether an error is a Problem with an HTTP status. Status 0 is a lost connection. */
export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof Problem && error.status === status;
}

/**
 * Returns what follows `parent` in a field's path, or undefined if the field is elsewhere. `roles[1].project` within
 * `roles[1]` is `project`, and `roles[1]` itself is the empty path.
 */
export function pathWithin(path: string, parent: string): string | undefined {
  if (!path.startsWith(parent)) {
    return undefined;
  }
  const remainder = path.slice(parent.length);
  return /^($|[.[])/.test(remainder) ? remainder.replace(/^\./, "") : undefined;
}

/** Returns what an error says of a field or of a part of it. */
export function fieldError(error: unknown, field: string): string | undefined {
  if (!(error instanceof Problem) || pathWithin(error.field, field) === undefined) {
    return undefined;
  }
  return error.field === field ? error.reason : error.message;
}

/** Capitalises a message of the server's, unless it begins with a name such as `auth.secret`. */
export function sentence(text: string): string {
  return text.replace(/^[a-z](?=[a-z]*,? )/, (first) => first.toUpperCase());
}

/**
 * Returns an error as a Problem of the part at `path`, with its field relative to that part. It returns undefined if
 * the error is about anything else.
 */
export function faultUnder(error: Error | null | undefined, path: string): Problem | undefined {
  if (!(error instanceof Problem)) {
    return undefined;
  }
  const location = pathWithin(error.field, path);
  if (location === undefined) {
    return undefined;
  }
  const detail = location ? `${location}: ${error.reason}` : error.reason;
  return new Problem(error.status, { detail, errors: [{ location, message: error.reason }] });
}
