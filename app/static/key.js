// The API key: asked for when the service first refuses, and kept in this browser.

import { onSubmit } from "./forms.js";

// Services under several prefixes of one host share its storage.
const NAME = `compositionality key ${location.pathname}`;
const form = document.querySelector("#key");
const fault = form.querySelector(".fault");
const forget = document.querySelector("#forget-key");

/** A browser that blocks storage throws, and the key then lasts until the page is left. */
function withStorage(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

function erase() {
  withStorage(() => [sessionStorage, localStorage].forEach((store) => store.removeItem(NAME)));
}

let key = withStorage(() => sessionStorage.getItem(NAME) ?? localStorage.getItem(NAME));
let waiting = [];
forget.hidden = !key;

export const keyHeader = () => (key ? { "X-API-Key": key } : {});

/** Resolves when there is another key to try than the one in the refused headers. */
export async function anotherKey(refused) {
  if (key && key !== refused["X-API-Key"]) return;
  if (key) fault.textContent = "The service refused that key. Check it, and enter it again.";
  key = null;
  erase();
  forget.hidden = true;
  if (form.hidden) {
    form.hidden = false;
    form.elements.key.focus();
  }
  await new Promise((resolve) => waiting.push(resolve));
}

onSubmit(form, () => {
  key = form.elements.key.value.trim();
  withStorage(() =>
    (form.elements.remember.checked ? localStorage : sessionStorage).setItem(NAME, key),
  );
  form.elements.key.value = fault.textContent = "";
  form.hidden = true;
  forget.hidden = false;
  document.querySelector("#main").focus();
  waiting.forEach((resolve) => resolve());
  waiting = [];
});

forget.addEventListener("click", () => {
  erase();
  location.reload();
});
