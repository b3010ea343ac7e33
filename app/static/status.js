// One place's loading, empty and error states. Of its tasks only the newest may finish.

import { Failure } from "./api.js";
import { button, el, fill } from "./dom.js";
import { inPageWords } from "./refusals.js";

export class Status {
  #node;
  #output;
  #running;

  /** `output` holds the results, which are dimmed while newer ones are on their way. */
  constructor(node, output) {
    node.setAttribute("aria-live", "polite");
    this.#node = node;
    this.#output = output;
  }

  #show(...content) {
    const message = fill(el("div"), content);
    // A screen reader would repeat a message that was set again.
    if (message.textContent !== this.#node.textContent) fill(this.#node, [...message.childNodes]);
  }

  /** Stops the task, if there is one, and shows a hint or nothing. */
  rest(hint) {
    this.#running?.abort();
    this.#output?.removeAttribute("aria-busy");
    this.#show(hint && el("p.notice", hint));
  }

  fail(message, retry) {
    this.rest();
    this.#show(
      el(
        "p.notice.error",
        { role: "alert" },
        el("span", message),
        retry && button("Try again", retry),
      ),
    );
  }

  /**
   * Awaits `load(task)`, and gives its answer to `render`, which may return a few words for
   * screen readers. `failed` is called before a failure is shown. A job that has a hint for being
   * `stopped` gets a button to stop it.
   */
  async run(job) {
    this.rest();
    const { signal } = (this.#running = new AbortController());
    const show = (content) => signal.aborted || this.#show(content);
    const stop = job.stopped && button("Stop", () => (job.failed?.(), this.rest(job.stopped)));
    const say = (message, ...extras) =>
      show(el("p.notice.loading", el("span", message), extras, stop));
    async function pause(message, until) {
      show(el("p.notice", message));
      await until;
      say(job.message);
    }
    say(job.message);
    this.#output?.setAttribute("aria-busy", "true");
    try {
      const answer = await job.load({ signal, say, pause });
      if (signal.aborted) return;
      this.rest();
      const summary = job.render(answer);
      if (summary) this.#show(el("p.unseen", summary));
    } catch (error) {
      if (error instanceof Failure) {
        if (signal.aborted) return;
        job.failed?.();
        const form = this.#node.closest("main > section")?.querySelector("form");
        this.fail(inPageWords(error, form), error.passing && (() => this.run(job)));
      } else {
        this.fail("The page could not show this. Reload it, and report the fault if it stays.");
        throw error;
      }
    }
  }
}

/** The parts that every view has. */
export function viewParts(name) {
  const root = document.querySelector(`#${name}-view`);
  const output = root.querySelector(".output");
  const status = new Status(root.querySelector(".status"), output);
  return { form: root.querySelector("form"), output, status };
}
