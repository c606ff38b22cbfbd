// What has been typed into forms and not yet sent. Python says whose draft a form holds, in data-form, and
// when it goes. A draft remembers the value that it was typed over, and gives way if that value changes,
// so that it cannot put an old figure back.

const inputsOf = (parent) => [...parent.querySelectorAll("input[name], select[name], textarea[name]")];
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
// A draft holds a chosen player by number, and so follows a rename.
const identityOf = (choice) => choice.dataset.person ?? choice.value;
const captionOf = (choice) => (choice.labels?.[0] ?? choice).textContent;

// What an input holds, or with `drawn` what Python drew in it. `read` says what stands for a choice.
function valueOf(input, drawn = false, read = (choice) => choice.value) {
  const ticked = (box) => (drawn ? box.defaultChecked : box.checked);
  const group = () => [...input.form.elements].filter((box) => box.name === input.name && ticked(box));
  if ("several" in input.dataset) return group().map(read);
  if (input.type === "radio") return group().map(read)[0] ?? "";
  if (input.type === "checkbox") return ticked(input) ? "yes" : "no";
  if (input.nodeName !== "SELECT") return drawn ? input.defaultValue : input.value;
  return [...input.options].filter((option) => (drawn ? option.defaultSelected : option.selected)).map(read)[0] ?? "";
}

// Shows the draft if there is one, and otherwise the value that Python drew.
function showValue(input, draft) {
  if (input.type === "checkbox" || input.type === "radio") {
    const lone = input.type === "checkbox" && !("several" in input.dataset);
    const own = lone ? "yes" : identityOf(input);
    input.checked = draft === undefined ? input.defaultChecked : [draft].flat().includes(own);
  } else if (input.nodeName === "SELECT") {
    const options = [...input.options];
    const option = options.find((o) => identityOf(o) === draft) ?? options.find((o) => o.defaultSelected) ?? options[0];
    if (option && !option.selected) option.selected = true;
  } else if (input.type !== "file" && input.value !== (draft ?? input.defaultValue)) {
    input.value = draft ?? input.defaultValue;
  }
}

function keepDrafts(forms, save) {
  const draftsOf = (form) => forms[form?.dataset.form] ?? {};

  function show(input) {
    const drafts = draftsOf(input.form);
    const draft = drafts[input.name];
    const drawn = draft && valueOf(input, true, identityOf);
    if (draft && !same(draft.over, drawn)) {
      const lost = draft.sent || same(draft.value, drawn) ? undefined : draft.words;
      drafts[input.name] = { over: drawn, lost };
      save();
    }
    const { value, lost } = drafts[input.name] ?? {};
    showValue(input, value);
    const field = input.closest(".field");
    if (lost === undefined) field?.removeAttribute("data-note");
    else field?.setAttribute("data-note", `This changed meanwhile. You had entered: ${lost}`);
  }

  return {
    show,
    note(input) {
      (forms[input.form.dataset.form] ??= {})[input.name] = {
        value: valueOf(input, false, identityOf),
        over: valueOf(input, true, identityOf),
        words: valueOf(input, false, captionOf),
      };
      input.closest(".field")?.removeAttribute("data-note");
      save();
    },
    // A form that stays filled in may be drawn again with what it sent, tidied. That loses nothing.
    sent(form) {
      for (const draft of Object.values(draftsOf(form))) draft.sent = true;
    },
    // The key of a form begins with that of its dialog, which begins with that of its screen.
    discard(within, field) {
      for (const key of Object.keys(forms).filter((key) => key.startsWith(within))) {
        if (field) delete forms[key][field];
        else delete forms[key];
      }
      save();
    },
    begunIn(parent) {
      const typed = (input) => {
        const draft = draftsOf(input.form)[input.name];
        return draft?.value !== undefined && !same(draft.value, draft.over);
      };
      return inputsOf(parent).some(typed) || Boolean(parent.querySelector("[data-begun], [data-unsaved]"));
    },
  };
}

// An iPhone closes a tab without asking. So while dice or cards are half entered, a page that goes out of sight
// leaves its memory for the next tab of its link.
function outlastTab(key, memory, isUnsaved, listen) {
  function leave(isGoing) {
    try {
      if (isGoing && isUnsaved()) localStorage.setItem(key, JSON.stringify(memory));
      else localStorage.removeItem(key);
    } catch {} // Private browsing may forbid storage.
  }
  const isNewTab = !Object.keys(memory).length;
  if (isNewTab) Object.assign(memory, stored("localStorage", key)[0]);
  leave(false);
  listen(document, "visibilitychange", () => isUnsaved() && leave(document.hidden));
  listen(window, "pagehide", () => isUnsaved() && leave(true));
}
