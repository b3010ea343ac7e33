// What this browser keeps. Services under several prefixes of one host share its storage.

export const named = (name) => `compositionality ${name} ${location.pathname}`;

/** A browser that blocks storage, or has filled it, throws. The result is then null. */
export function withStorage(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

/** Keeps a value until the tab closes, and tells whether there was room. */
export function keep(name, value) {
  withStorage(() => sessionStorage.removeItem(named(name)));
  const save = () => (sessionStorage.setItem(named(name), JSON.stringify(value)), true);
  return withStorage(save) ?? false;
}

export const kept = (name) => withStorage(() => JSON.parse(sessionStorage.getItem(named(name))));
