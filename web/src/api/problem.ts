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

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof Problem && error.status === status;
}

/** Returns what an error says of a field or of a part of it. */
export function fieldError(error: unknown, field: string): string | undefined {
  if (!(error instanceof Problem) || !error.field.startsWith(field)) {
    return undefined;
  }
  if (error.field === field) {
    return error.reason;
  }
  return ".[".includes(error.field.charAt(field.length)) ? error.message : undefined;
}

/** Capitalises a message of the server's, unless it begins with a name such as `auth.secret`. */
export function sentence(text: string): string {
  return text.replace(/^[a-z](?=[a-z]*,? )/, (first) => first.toUpperCase());
}

/** Returns a fault as one of the part at a path, with the rest of its own path, if that is where it lies. */
export function faultUnder(error: Error | null | undefined, path: string): Problem | undefined {
  if (!(error instanceof Problem) || !error.field.startsWith(path) || !".[".includes(error.field.charAt(path.length))) {
    return undefined;
  }
  const location = error.field.slice(path.length).replace(/^\./, "");
  const detail = location ? `${location}: ${error.reason}` : error.reason;
  return new Problem(error.status, { detail, errors: [{ location, message: error.reason }] });
}
