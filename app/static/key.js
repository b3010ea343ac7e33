// The API key: asked for when the service first refuses, and kept in this browser.

import { onSubmit } from "./forms.js";
import { named, withStorage } from "./storage.js";

const NAME = named("key");
const otherTabs = new BroadcastChannel(NAME);
const form = document.querySelector("#key");
const fault = form.querySelector(".fault");
const forget = document.querySelector("#forget-key");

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

/** The results that the key fetched go with it. */
function signOut() {
  erase();
  withStorage(() => sessionStorage.removeItem(named("list")));
  location.reload();
}

otherTabs.addEventListener("message", () => key && signOut());
forget.addEventListener("click", () => {
  otherTabs.postMessage("forget");
  signOut();
});
