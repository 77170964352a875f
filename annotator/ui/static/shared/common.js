// What the components share. Users' text only ever goes in as text nodes.

export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, value);
  }
  node.append(...children.filter(Boolean));
  return node;
}

// crypto.randomUUID is missing on a plain-HTTP page of another machine.
export const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export const percent = (probability) => (probability < 0.005 ? "<1%" : `${Math.min(99, Math.round(100 * probability))}%`);

export const chance = (probability) => element("span", { class: "muted chance", style: `--share: ${100 * probability}%` }, percent(probability));

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const photoUrl = (project, photo, size) => `/annotator/photo/${photo}/${size}?${project}`;

export async function call(route, question, options = {}) {
  const request = { method: "POST", body: JSON.stringify(question), signal: AbortSignal.timeout(60_000), ...options };
  const response = await fetch(`/annotator/${route}`, request).catch(() => {
    throw new Error("The server does not answer.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

// Streamlit calls a component again on every rerun: `start` runs once, and returns what to do with new data.
export function once(start) {
  const running = new WeakMap();
  return ({ parentElement, data }) => {
    if (!running.has(parentElement)) {
      const life = new AbortController();
      running.set(parentElement, { life, update: start(parentElement, data, life.signal) });
    }
    const { life, update } = running.get(parentElement);
    update?.(data);
    return () => {
      life.abort();
      running.delete(parentElement);
    };
  };
}
