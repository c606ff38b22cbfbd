// Lists the free seats, asks for one, and waits for the GM.

const POLL_MS = 1500;
const box = document.getElementById("starting");
let shown = null;
let timer = null;
let asking = 0;
let notice = "";

function element(tag, textContent, onclick = null) {
  return Object.assign(document.createElement(tag), { textContent, onclick });
}

function show({ free, word }) {
  const state = JSON.stringify([free, word, notice]);
  if (state === shown) return;
  shown = state;
  if (word) {
    const { name } = history.state;
    const advice = `The GM lets you in as ${name} on seeing the same word.`;
    const back = element("button", "Pick another name", () => ask({ leave: "yes" }));
    return box.replaceChildren(element("h1", "Tell the GM this word"), element("strong", word), element("p", advice), back);
  }
  const names = free.map((name) => element("button", name, () => ask({ name })));
  const advice = free.length ? "If your name is not here, ask the GM." : "Every seat is taken. Ask the GM for yours.";
  box.replaceChildren(element("h1", "Who are you?"), element("p", notice), ...names, element("p", advice));
}

async function ask(wish = {}) {
  const own = ++asking;
  clearTimeout(timer);
  // The ticket outlasts a reload in the history's state, which needs no storage.
  const { ticket = "", name = wish.name } = history.state ?? {};
  const query = new URLSearchParams({ ...wish, ticket, held: heldSeats().map(({ token }) => token) });
  const reply = await fetch(`${location.pathname}${location.search}&${query}`, { method: "POST" }).catch(() => null);
  if (reply?.status === 403) return location.reload();
  const answer = reply?.ok ? await reply.json() : {};
  if (own !== asking) return;
  if (answer.seat) return takeSeat(answer.seat);
  if (answer.problem) notice = answer.problem;
  else if (answer.free && ticket && !wish.leave) notice = "You were not let in. You can ask again.";
  else if (wish.name) notice = "";
  if (answer.free || answer.word) {
    history.replaceState(answer.word ? { ticket: answer.ticket, name } : null, "");
    show(answer);
  }
  timer = setTimeout(ask, POLL_MS);
}

ask();
