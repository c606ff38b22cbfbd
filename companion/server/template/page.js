// Asks for a kernel, shows its one widget, and carries that widget's messages in the protocol of Jupyter's.

const START_MS = 30000;
const RECONNECT_MS = [250, 1000, 2000, 4000];
const DISPLACED = 4001;

const configured = document.getElementById("jupyter-config-data");
const { baseUrl, gm, limits } = JSON.parse(configured.textContent);
const starting = document.getElementById("starting");
const el = document.createElement("div");
const link = gm ? takeKey() : location.search;
// The cookie that comes with the kernel shows whose it is. Without cookies, the link must.
const proof = navigator.cookieEnabled ? "" : link;
let kernelId = null;
let widget = null;
const state = {};
const listeners = {};
const unsent = [];
let socket = null;
// "starting", then "drawing" and "shown"; or at any point "ended".
let stage = "starting";
let reconnections = 0;
let undraw = null;

// The GM's addresses get bookmarked and passed on, so the key moves from there to the browser's storage.
// That is this port's alone, whereas a cookie would go to every server on the computer.
function takeKey() {
  let key = new URLSearchParams(location.search).get("key");
  history.replaceState(history.state, "", location.pathname + location.hash);
  try {
    if (key) localStorage.setItem("companion-key", key);
    else key = localStorage.getItem("companion-key");
  } catch {} // Where storage is forbidden, the link that was printed opens the page each time.
  return `?${new URLSearchParams({ key: key ?? "" })}`;
}

const emit = (event, ...details) => listeners[event]?.forEach((listener) => listener(...details));
const envelope = (data) =>
  JSON.stringify({ channel: "shell", header: { msg_type: "comm_msg" }, content: { comm_id: widget, data } });

const model = {
  get: (name) => state[name],
  on: (event, listener) => (listeners[event] ??= []).push(listener),
  send(content) {
    const text = envelope({ method: "custom", content });
    const size = new Blob([text]).size;
    if (content.type === "memory" && size > limits.message) return model.send({ ...content, memory: {} });
    if (content.type === "act") el.querySelector(".over-limit")?.remove();
    if (content.type === "act" && size > limits.press) setTimeout(refuse, 0, limits.tooLarge, content.ticket);
    else if (socket.readyState === WebSocket.OPEN) socket.send(text);
    else if (content.type !== "ping") unsent.push(text);
  },
};

// A press that is over a limit never reaches the kernel, so the answer and the message are made here.
function refuse(reason, ticket) {
  el.querySelector(".over-limit")?.remove();
  const toasts = Object.assign(document.createElement("div"), { className: "toasts over-limit" });
  toasts.innerHTML = `<div class="toast bad" role="alert"><b aria-hidden="true">!</b><span></span>
    <button type="button" class="button quiet" aria-label="Dismiss">✕</button></div>`;
  toasts.querySelector("span").textContent = reason;
  toasts.querySelector("button").addEventListener("click", () => toasts.remove());
  el.querySelector(".cmp").append(toasts);
  emit("msg:custom", { type: "done", refused: true, ticket, frame: state.screen.frame });
}

function end(...words) {
  stage = "ended";
  undraw?.();
  socket?.close();
  el.remove();
  starting.replaceChildren(...words);
  document.body.append(starting);
}

function leave() {
  if (kernelId) navigator.sendBeacon(`${baseUrl}voila/api/shutdown/${kernelId}${proof}`);
}

function fail() {
  if (stage === "shown" || stage === "ended") return;
  end("This page could not start. It will try again by itself. Nothing is lost.");
  leave();
  startAgain(1);
}

function displaced(pages) {
  const again = Object.assign(document.createElement("a"), { href: location.href, textContent: "Use it here" });
  end(`This link can be open in ${pages} pages at once, and a newer one has taken this one’s place. `, again);
}

async function draw() {
  stage = "drawing";
  document.head.append(Object.assign(document.createElement("style"), { textContent: state._css }));
  const module = await import(URL.createObjectURL(new Blob([state._esm], { type: "text/javascript" })));
  if (stage === "ended") return;
  noteFailures(0);
  starting.replaceWith(el);
  undraw = module.default.render({ model, el });
  stage = "shown";
}

function receive({ data }) {
  const { refusal, ticket, msg_type, content } = JSON.parse(data);
  reconnections = 0;
  if (refusal) return refuse(refusal, ticket);
  if (msg_type !== "comm_msg" || content.comm_id !== widget) return;
  if (content.data.method === "custom") return emit("msg:custom", content.data.content);
  Object.assign(state, content.data.state);
  for (const name in content.data.state) emit(`change:${name}`);
  if (stage === "starting" && state._esm) draw().catch(fail);
}

function connect() {
  if (stage === "ended") return;
  socket = new WebSocket(`${location.origin.replace("http", "ws")}${baseUrl}api/kernels/${kernelId}/channels${proof}`);
  socket.onmessage = receive;
  socket.onopen = () => {
    if (stage === "starting") socket.send(envelope({ method: "request_state" }));
    for (const text of unsent.splice(0)) socket.send(text);
  };
  socket.onclose = ({ code, reason }) => {
    if (code === DISPLACED) displaced(reason);
    else if (stage !== "shown") fail();
    else setTimeout(connect, RECONNECT_MS[reconnections++] ?? RECONNECT_MS.at(-1));
  };
}

async function start() {
  const reply = await fetch(`${baseUrl}start${link}`, { method: "POST" });
  if (!reply.ok) {
    const notice = new DOMParser().parseFromString(await reply.text(), "text/html");
    end(...notice.getElementById("starting").childNodes);
    return startAgain(Number(reply.headers.get("Retry-After")) || 1);
  }
  ({ kernelId, widget } = await reply.json());
  // The widget's watchdog reads these.
  configured.textContent = JSON.stringify({ baseUrl, kernelId, proof });
  setTimeout(fail, START_MS);
  if (widget) connect();
  else fail();
}

addEventListener("pagehide", leave);
// The kernel of a page that comes back from the browser's cache has been stopped.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
start().catch(fail);
