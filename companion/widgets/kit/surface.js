// The browser's half of a page: shows its HTML, reports presses, and keeps its memory across reloads.

const SERVED = "voila" in document.body.dataset;

function stored(area, key) {
  let data = {};
  try {
    data = JSON.parse(window[area].getItem(key)) ?? {};
  } catch {}
  const save = () => {
    try {
      window[area].setItem(key, JSON.stringify(data));
    } catch {} // Private browsing may forbid storage; the page still works without it.
  };
  return [data, save];
}

async function copyText(button, byHand) {
  const text = button.dataset.copy;
  let copied = true;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // The clipboard interface needs HTTPS, which a page on a home network lacks.
    const area = Object.assign(document.createElement("textarea"), { value: text });
    button.after(area);
    area.select();
    copied = document.execCommand("copy");
    area.remove();
    button.focus();
  }
  button.classList.toggle("copied", copied);
  setTimeout(() => button.classList.remove("copied"), 1500);
  if (!copied) byHand(text, button);
}

// Where the browser refuses to copy, `box` shows the text, selected.
function offerByHand(box) {
  const area = box.querySelector("textarea");
  let opener = null;
  box.querySelector("button").addEventListener("click", () => {
    box.hidden = true;
    opener.focus();
  });
  return (text, button) => {
    [area.value, box.hidden, opener] = [text, false, button];
    area.focus();
    area.select();
  };
}

function saveFile({ name, data }) {
  const href = URL.createObjectURL(blobOf(data));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10000);
}

function followTheme(root) {
  const [settings, save] = stored("localStorage", "companion");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => {
    const dark = SERVED ? system.matches : document.body.dataset.jpThemeLight === "false";
    root.dataset.theme = settings.theme ?? (dark ? "dark" : "light");
    if (SERVED) document.documentElement.dataset.companion = root.dataset.theme;
  };
  system.addEventListener("change", apply);
  apply();
  return () => {
    settings.theme = root.dataset.theme === "dark" ? "light" : "dark";
    save();
    apply();
  };
}

// Gives each screen an entry in the browser's history, so that Back stays in the app, and keeps what a
// screen puts in data-address after the # of the page's address, so that it can be bookmarked.
function followHistory(screen, go, arrive, listen) {
  listen(window, "popstate", ({ state }) => {
    const shown = screen.querySelector("[data-go]");
    if (shown && state?.screen && state.screen !== shown.dataset.screen) go(shown.dataset.go, state.screen);
    else if (location.hash) arrive();
  });
  let timer = null;
  function showAddress() {
    const address = screen.querySelector("[data-address]")?.dataset.address;
    const hash = address ? `#${address}` : "";
    if (hash !== location.hash) history.replaceState(history.state, "", location.pathname + location.search + hash);
  }
  return (pressed) => {
    const name = screen.querySelector("[data-go]")?.dataset.screen;
    if (name && name !== history.state?.screen) history[pressed ? "pushState" : "replaceState"]({ screen: name }, "");
    // Safari allows only a few changes of address a second, and a slider makes many.
    clearTimeout(timer);
    if (document.activeElement?.type === "range") timer = setTimeout(showAddress, 300);
    else showAddress();
  };
}

// A new title makes the browser redraw its own window, at half the cost of the page. So the page goes first.
function followTitle(screen) {
  const LATER_MS = 500;
  const show = () => (document.title = screen.querySelector("[data-title]")?.dataset.title ?? "Companion");
  return (atOnce) => (atOnce ? show() : setTimeout(show, LATER_MS));
}

const labelOf = (button) => button.getAttribute("aria-label") ?? button.textContent;
const titleOf = (dialog) => dialog.querySelector("#dialog-title").textContent;

// A field that is out of sight is passed over: on a phone its keyboard would open for no visible reason.
function focusFirstField(dialog) {
  const bottom = Math.min(dialog.getBoundingClientRect().bottom, innerHeight);
  const inSight = (field) => !field.closest("details:not([open])") && field.getBoundingClientRect().top < bottom;
  const field = [...dialog.querySelectorAll("input:not([type=hidden], [type=file]), textarea, select")].find(inSight);
  (field ?? dialog).focus({ preventScroll: true });
  if (field?.matches("[type=number], [type=text]")) field.select();
}

function render({ model, el }) {
  el.innerHTML = `<style></style><div class="cmp" lang="en" data-lm-suppress-shortcuts="true">
    <div class="reconnecting" role="alert" hidden>Reconnecting… What you have written is kept.</div>
    <div></div>
    <div class="cues" aria-live="polite"><button type="button" class="button primary" hidden></button></div>
    <div class="backdrop asking" hidden><div class="question stack" role="alertdialog" aria-label="Discard?">
      <h2>Throw away what you have entered?</h2>
      <div class="row"><button type="button" class="button primary">Keep going</button>
        <button type="button" class="button danger">Throw it away</button></div></div></div>
    <div class="backdrop asking" hidden><div class="question stack" role="alertdialog" aria-label="Not copied">
      <h2>Your browser did not copy it</h2>
      <div class="field"><label><span class="label">Copy it from here</span>
        <textarea rows="5" readonly></textarea></label></div>
      <div class="row"><button type="button" class="button primary">Done</button></div></div></div></div>`;
  const [style, root] = el.children;
  const [banner, screen, cues, question, uncopied] = root.children;
  const storageKey = `companion${SERVED ? location.search : `:${model.get("name")}`}`;
  const [kept, save] = stored("sessionStorage", storageKey);
  kept.forms ??= {};
  kept.folds ??= {};
  kept.memory ??= {};
  const cleanups = [];
  function listen(target, ...how) {
    target.addEventListener(...how);
    cleanups.push(() => target.removeEventListener(...how));
  }
  const toggleTheme = followTheme(root);
  const drafts = keepDrafts(kept.forms, save);
  const byHand = offerByHand(uncopied);
  const sight = keepInSight(root, screen, cues.firstChild, listen);
  const go = (control, place) => act("history", control, place);
  const arrive = () => send("memory", { type: "memory", memory: kept.memory, address: SERVED && location.hash.slice(1) });
  const noteScreen = SERVED ? followHistory(screen, go, arrive, listen) : () => {};
  const showTitle = SERVED ? followTitle(screen) : () => {};
  const looked = reportLooks(screen, (returned) => model.send({ type: "looked", frame, returned, ticket }), listen);
  const pictures = keepPictures(screen, (key) => model.send({ type: "picture", frame, key, ticket }));
  const ticking = setInterval(() => showTimes(screen, "time[data-countdown]"), 1000);
  cleanups.push(() => clearInterval(ticking));
  let frame = 0;
  // Each message has a ticket, and a ping repeats the last, so a lost answer cannot leave the page waiting.
  let ticket = null;
  // What Python has yet to answer: "memory", "change", "press" or "history".
  let waiting = null;
  let answered = Infinity;
  let refused = false;
  let editing = null;
  // An input that holds a value which Python has not been told.
  let unreported = null;
  // A press that waits for the frame which follows from a change.
  let heldPress = null;
  let wanted = null;
  let opener = null;
  // How a move that is made tap by tap was last pressed: "keys" or "pointer".
  let pressedIn = null;

  // Brings what is to be tapped next out from under the hand, and takes the keyboard there.
  function offerNext(how) {
    const table = screen.querySelector(".playing");
    if (!table || screen.querySelector(".dialog")) return;
    const next = table.querySelector(".open") ?? table.querySelector(".moves button");
    root.style.setProperty("--foot", `${table.querySelector(".foot")?.offsetHeight ?? 0}px`);
    if (table.querySelector("[data-back]") && next?.closest(".laid")) next.scrollIntoView({ block: "nearest" });
    const stays = document.activeElement.matches(".playing :is(.open, [aria-pressed], .moves button)");
    if (how === "keys" && !stays) next?.focus();
  }

  function send(cause, message) {
    ticket = Math.random().toString(36);
    [answered, waiting] = [Infinity, cause];
    root.setAttribute("aria-busy", true);
    model.send({ ...message, ticket });
  }

  function act(cause, control, value, form) {
    send(cause, { type: "act", frame, control: Number(control), value, form });
  }

  function showValues() {
    for (const input of inputsOf(screen)) {
      if (input !== editing && input !== unreported) drafts.show(input);
    }
  }

  function draw() {
    const next = model.get("screen");
    if (next.frame === frame) return;
    const first = frame === 0;
    frame = next.frame;
    const screenName = () => screen.querySelector("[data-screen]")?.dataset.screen;
    const left = screenName();
    const hadDialog = screen.querySelector(".dialog");
    const oldTitle = hadDialog && titleOf(hadDialog);
    const focused = screen.contains(document.activeElement) ? document.activeElement : null;
    const template = Object.assign(document.createElement("template"), { innerHTML: next.html });
    showTimes(template.content);
    pictures.fill(template.content);
    morphChildren(screen, template.content);
    looked();
    const dialog = screen.querySelector(".dialog");
    showValues();
    for (const fold of screen.querySelectorAll("details[data-key]")) {
      fold.open = kept.folds[fold.dataset.key] ?? fold.open;
    }
    if (left !== screenName() && SERVED) scrollTo(0, 0);
    else if (left !== screenName() && waiting === "press" && !sight.topInSight(root)) root.scrollIntoView();
    sight.drawn();
    if (!dialog) question.hidden = true;
    if (dialog && !hadDialog) opener = focused;
    if (dialog && question.hidden && uncopied.hidden) {
      if (titleOf(dialog) !== oldTitle) focusFirstField(dialog);
      else if (!dialog.contains(document.activeElement)) dialog.focus();
    }
    if (hadDialog && !dialog) opener?.focus({ preventScroll: true });
    showTitle(first || waiting);
    finish();
  }

  // An answer can overtake the frame that goes with it, so the wait ends only when both are in.
  function finish() {
    if (!waiting || frame < answered) return;
    noteScreen(waiting === "press");
    waiting = null;
    root.setAttribute("aria-busy", false);
    if (editing !== document.activeElement) editing = null;
    if (wanted) sight.reveal(screen.querySelector(`[data-key="${CSS.escape(wanted)}"]`));
    wanted = null;
    if (pressedIn) offerNext(pressedIn);
    pressedIn = null;
    if (unreported?.isConnected && (isEager(unreported) || heldPress)) return report(unreported);
    showValues();
    const held = heldPress;
    heldPress = null;
    // After a refusal the press would act on the old value, and hide the reason.
    if (held && !refused) pressAgain(held);
  }

  // A slider reports as it moves, and an eager field at each key, but never faster than Python answers.
  function isEager(input) {
    return input.type === "range" || input.dataset.eager !== undefined;
  }

  function report(input) {
    unreported = waiting && isEager(input) ? input : null;
    if (!unreported) act("change", input.dataset.change, valueOf(input));
  }

  // The new frame may have given the button's node to another button, or new figures to its label.
  function pressAgain({ button, label }) {
    const words = (text) => text.replace(/[\d.,]+/g, "#");
    const namesakes = [...screen.querySelectorAll("button")].filter((other) => labelOf(other) === label);
    const stayed = button.isConnected && words(labelOf(button)) === words(label);
    const found = namesakes.length === 1 ? namesakes[0] : stayed && button;
    if (found && !found.disabled && !found.closest("[inert]")) press(found);
    else act("press", -1); // Python answers that the page had fallen behind.
  }

  function press(button) {
    const { click, submit, copy, keep } = button.dataset;
    if (copy !== undefined) copyText(button, byHand);
    if (click !== undefined) act("press", click);
    if (submit === undefined) return;
    const values = Object.fromEntries(inputsOf(button.form).map((input) => [input.name, valueOf(input)]));
    if (keep !== undefined) drafts.sent(button.form);
    act("press", submit, values, keep === undefined ? button.form.dataset.form : "");
  }

  screen.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    const summary = event.target.closest("details[data-key] > summary");
    if (summary) {
      kept.folds[summary.parentNode.dataset.key] = !summary.parentNode.open;
      save();
    }
    if (!button) return;
    event.preventDefault();
    if (button.dataset.theme !== undefined) return toggleTheme();
    if (event.detail > 1 && button.dataset.repeat === undefined) return;
    if (button.closest(".playing")) pressedIn = event.detail ? "pointer" : "keys";
    // Safari leaves the focus in a field when a button is tapped, so no change has been reported.
    if (unreported?.isConnected) report(unreported);
    if (waiting === "change") heldPress = { button, label: labelOf(button) };
    else press(button);
  });
  // JupyterLab cancels a line break in any field inside a cell, from a listener on that field.
  screen.addEventListener("beforeinput", (event) => event.stopPropagation(), { capture: true });
  screen.addEventListener("submit", (event) => event.preventDefault());
  screen.addEventListener("input", ({ target: input }) => {
    if (input.dataset.change !== undefined) {
      if (!input.matches("select, [type=checkbox]")) editing = unreported = input;
      if (isEager(input)) report(input);
    } else if (input.form && input.name) {
      drafts.note(input);
    }
  });
  screen.addEventListener("change", ({ target: input }) => {
    if (input.dataset.change !== undefined) report(input);
    const file = input.files?.[0];
    if (!file) return;
    const { name, size } = file;
    const deliver = (data) => act("change", input.dataset.upload, { name, size, data });
    const reader = new FileReader();
    reader.onloadend = () => deliver(reader.error ? null : (reader.result.split(",").pop() ?? ""));
    if (size > Number(input.dataset.limit)) deliver("");
    else reader.readAsDataURL(file);
    input.value = "";
  });
  // The clipboard's HTML goes to Python as a string. It never enters this page.
  screen.addEventListener("paste", (event) => {
    const { dataset, value, selectionStart, selectionEnd } = event.target;
    const html = dataset?.paste !== undefined && event.clipboardData.getData("text/html");
    if (!html) return;
    event.preventDefault();
    const around = { before: value.slice(0, selectionStart), after: value.slice(selectionEnd) };
    act("change", dataset.paste, new Blob([html]).size > Number(dataset.limit) ? {} : { html, ...around });
  });
  screen.addEventListener("focusout", ({ target }) => {
    // Typing that ended on the value with which it began brings no change event.
    if (target === unreported && !isEager(target)) unreported = null;
    if (!waiting) editing = null;
  });

  const [keepGoing, throwAway] = question.querySelectorAll("button");
  const closeDialog = () => screen.querySelector(".dialog [data-close]")?.click();
  function stopAsking() {
    question.hidden = true;
    screen.querySelector(".dialog")?.focus();
  }
  keepGoing.addEventListener("click", stopAsking);
  throwAway.addEventListener("click", closeDialog);

  function escape() {
    const dialog = screen.querySelector(".dialog");
    if (!uncopied.hidden) return uncopied.querySelector("button").click();
    if (!question.hidden) return stopAsking();
    if (!dialog) return screen.querySelector("[data-back] button")?.click();
    if (!drafts.begunIn(dialog)) return closeDialog();
    question.hidden = false;
    keepGoing.focus();
  }

  listen(SERVED ? document : root, "keydown", (event) => {
    if (event.key === "Escape") escape();
    const typing = event.target.matches("[type=text], [type=number], textarea");
    if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z" && !typing) {
      event.preventDefault();
      const step = event.shiftKey ? "redo" : "undo";
      if (!screen.querySelector(".dialog")) screen.querySelector(`[data-shortcut=${step}] button`)?.click();
    }
  });
  outlastTab(`${storageKey}:unsaved`, kept.memory, () => screen.querySelector("[data-unsaved]"), listen);
  save();

  const heard = SERVED ? watch(() => model.send({ type: "ping", frame, ticket }), banner) : () => {};
  model.on("msg:custom", (message) => {
    heard();
    if (message.type === "download") saveFile(message);
    if (message.type === "picture") pictures.receive(message);
    if (message.type === "print") printPage(message.html);
    if (message.type === "reveal") wanted = message.key;
    if (message.type === "memory") {
      Object.assign(kept.memory, message.changed);
      for (const key of message.gone) delete kept.memory[key];
      save();
    }
    if (message.type === "clear") drafts.discard(message.form, message.field);
    if (message.type === "clear" && !waiting) showValues();
    if (message.type === "done" && message.ticket === ticket) [answered, refused] = [message.frame, message.refused];
    if (message.type === "done") pictures.fill(); // Asks again for one that was lost on the way.
    finish();
  });
  const restyle = () => (style.textContent = model.get("styles"));
  model.on("change:styles", restyle);
  model.on("change:screen", draw);
  restyle();
  draw();
  arrive();
  return () => cleanups.forEach((cleanup) => cleanup());
}

export default { render };
