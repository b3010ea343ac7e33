// Asks the service. Addresses are relative, so that the page works under a proxy's prefix.

import { anotherKey, keyHeader } from "./key.js";

const BUSY_TRIES = 5;
// The milliseconds of silence after which a service counts as hung.
const PATIENCE = 60_000;
const WAITS = {
  overloaded: "The service is busy. Trying again in a moment…",
  discovering:
    "Searching the corpus. This may take a few minutes, and the result is kept. " +
    "The list will appear by itself, and you can use the other tools meanwhile.",
};
const UNREACHABLE = "The service did not answer. Check that it is running and that you are online.";
const SILENT = "The service has not answered for too long. It may be overloaded or stuck.";

/**
 * A failure whose message says what to do. `passing` is whether the same request may yet work, and
 * `kind` is the service's code for the cause. A refusal also has its own `code` and `detail`.
 */
export class Failure extends Error {
  constructor(message, { passing = false, kind, code, detail } = {}) {
    super(message);
    Object.assign(this, { passing, kind, code, detail });
  }
}

/** Gives one exchange a signal, and ends it where the service is silent for too long. */
function exchange(task, patience) {
  const silence = new AbortController();
  async function hear(promise) {
    const timer = setTimeout(() => silence.abort(), patience);
    try {
      return await promise;
    } catch {
      throw new Failure(silence.signal.aborted ? SILENT : UNREACHABLE, { passing: true });
    } finally {
      clearTimeout(timer);
    }
  }
  if (task?.signal.aborted) silence.abort();
  task?.signal.addEventListener("abort", () => silence.abort());
  return { signal: silence.signal, hear };
}

async function refusal(response, hear) {
  const body = await hear(response.json()).catch(() => null);
  const fromProxy = `The server answered with status ${response.status}. Tell whoever runs it if this lasts.`;
  return body?.error?.message
    ? { ...body.error, detail: body.detail }
    : { message: fromProxy };
}

/** The good response, after any wait for a key or for the service. A task is `status.js`'s. */
async function send(path, { body, task, patience = PATIENCE }) {
  const isJson = body && !(body instanceof ArrayBuffer);
  const { signal, hear } = exchange(task, patience);
  for (let busy = 0; ; ) {
    const headers = { ...keyHeader(), ...(isJson && { "Content-Type": "application/json" }) };
    const response = await hear(
      fetch(path, {
        method: body ? "POST" : "GET",
        body: isJson ? JSON.stringify(body) : body,
        headers,
        signal,
      }),
    );
    if (response.ok) return { response, hear };
    const { code, message, detail } = await refusal(response, hear);
    if (code === "unauthorized") {
      await (task
        ? task.pause("Enter the API key above to go on.", anotherKey(headers))
        : anotherKey(headers));
    } else if (code === "discovering" || (code === "overloaded" && ++busy < BUSY_TRIES)) {
      task?.say(WAITS[code]);
      const seconds = Number(response.headers.get("Retry-After")) || 1;
      await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
    } else if (response.status === 413 && !code) {
      throw new Failure("This is more than the service takes at once. Send it in smaller parts.", {
        kind: "body_too_large",
      });
    } else {
      const passing = ![403, 413, 422].includes(response.status) && !["no_use_model", "no_corpus"].includes(code);
      throw new Failure(message, { passing, kind: detail?.[0]?.type ?? code, code, detail });
    }
  }
}

export async function askJson(path, options = {}) {
  const { response, hear } = await send(path, options);
  return hear(response.json());
}

/** `onPiece` sees the answer as it arrives. One that breaks off is a failure, never a result. */
export async function askText(path, { onPiece, ...options } = {}) {
  const { response, hear } = await send(path, options);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let text = ""; ; ) {
    const { done, value } = await hear(reader.read());
    if (done) return text;
    text += value;
    onPiece?.(value);
  }
}

let catalogue;

/** The body of `GET /methods`, which never changes. */
export async function methods(task) {
  catalogue ??= await askJson("methods", { task });
  return catalogue;
}
