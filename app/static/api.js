// Asks the service. Addresses are relative, so that the page works under a proxy's prefix.

import { anotherKey, keyHeader } from "./key.js";

const BUSY_TRIES = 5;
const WAITS = {
  overloaded: "The service is busy. Trying again in a moment…",
  discovering:
    "Searching the corpus for idioms. This may take a few minutes, and the result is kept. " +
    "The list will appear by itself, and you can use the other tools meanwhile.",
};
const UNREACHABLE = "The service did not answer. Check that it is running and that you are online.";

/** A failure whose message says what to do. `passing` is whether the same request may yet work. */
export class Failure extends Error {
  constructor(message, { passing = false } = {}) {
    super(message);
    this.passing = passing;
  }
}

const unreachable = () => {
  throw new Failure(UNREACHABLE, { passing: true });
};

async function refusal(response) {
  const body = await response.json().catch(() => null);
  const fromProxy = `The server answered with status ${response.status}. Tell whoever runs it if this lasts.`;
  return body?.error?.message ? body.error : { message: fromProxy };
}

/** The good response, after any wait for a key or for the service. A task is `status.js`'s. */
async function send(path, body, task) {
  const isJson = body && !(body instanceof ArrayBuffer);
  for (let busy = 0; ;) {
    const headers = { ...keyHeader(), ...(isJson && { "Content-Type": "application/json" }) };
    const response = await fetch(path, {
      method: body ? "POST" : "GET",
      body: isJson ? JSON.stringify(body) : body,
      headers,
      signal: task?.signal,
    }).catch(unreachable);
    if (response.ok) return response;
    const { code, message } = await refusal(response);
    if (code === "unauthorized") {
      await (task
        ? task.pause("Enter the API key above to go on.", anotherKey(headers))
        : anotherKey(headers));
    } else if (code === "discovering" || (code === "overloaded" && ++busy < BUSY_TRIES)) {
      task?.say(WAITS[code]);
      const seconds = Number(response.headers.get("Retry-After")) || 1;
      await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
    } else if (response.status === 413) {
      throw new Failure("This is more than the service takes at once. Send it in smaller parts.");
    } else {
      throw new Failure(message, { passing: response.status !== 422 });
    }
  }
}

export async function askJson(path, { body, task } = {}) {
  const response = await send(path, body, task);
  return response.json().catch(unreachable);
}

/** `onPiece` sees the answer as it arrives. One that breaks off is a failure, never a result. */
export async function askText(path, { body, task, onPiece } = {}) {
  const response = await send(path, body, task);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let text = ""; ;) {
    const { done, value } = await reader.read().catch(unreachable);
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
