// Calls to the server. Addresses are relative, so the app works under any prefix of a proxy.

import { hexOf } from "../widgets/pdf.js";

/** Something to tell the user, as opposed to a fault of the page. `status` is 0 with no answer. */
export class Refused extends Error {
  constructor(message, status, files = []) {
    super(message);
    this.status = status;
    this.files = files; // the sheets and columns of an input that could not be read
  }

  /** Whether the same request may well succeed in a moment. */
  get isPassing() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

/** Sends `json` or a file as `body`, and gives what `read` makes of the answer. */
export async function callApi(
  path,
  { json, body = JSON.stringify(json), method = body ? "POST" : "GET", read = "json", signal } = {},
) {
  const headers = { "Content-Type": json ? "application/json" : "application/octet-stream" };
  let response;
  try {
    response = await fetch(`api/${path}`, { method, body, signal, headers });
    if (response.ok) return response.status === 204 ? null : await response[read]();
  } catch (error) {
    if (signal?.aborted) throw error;
    throw new Refused("The server does not answer. Is pathdistill still running?", 0);
  }
  const { detail, files } = await response.json().catch(() => ({}));
  throw new Refused(
    detail ?? `The server answered ${response.status} ${response.statusText}.`,
    response.status,
    files,
  );
}

/** Repeats a call through passing failures, for about a minute. */
export async function patiently(call, onFailure = () => {}) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await call();
    } catch (error) {
      if (!error.isPassing || attempt > 15) throw error;
      onFailure();
      await new Promise((resolve) => setTimeout(resolve, 500 * attempt));
    }
  }
}

/** A key that no one can guess. */
export function randomKey() {
  return hexOf(crypto.getRandomValues(new Uint8Array(24)));
}
