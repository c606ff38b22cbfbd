// A picture is no part of a page's HTML. The browser asks for it once, and fills it in at every redraw.

const ASK_AGAIN_MS = 10000;
const blobOf = (base64, type) => new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], { type });

function keepPictures(screen, ask) {
  const addresses = new Map();
  const asked = new Map();

  function fill(within = screen) {
    for (const image of within.querySelectorAll("img[data-picture]")) {
      const key = image.dataset.picture;
      if (addresses.has(key)) {
        if (image.src !== addresses.get(key)) image.src = addresses.get(key);
      } else if (Date.now() - (asked.get(key) ?? 0) > ASK_AGAIN_MS) {
        asked.set(key, Date.now());
        ask(key);
      }
    }
  }

  function receive({ key, address }) {
    const [, type, data] = address.match(/^data:(.*?);base64,(.*)$/);
    if (!addresses.has(key)) addresses.set(key, URL.createObjectURL(blobOf(data, type)));
    fill();
  }
  return { fill, receive };
}

function printPage(html) {
  document.querySelector("iframe.cmp-print")?.remove();
  const frame = Object.assign(document.createElement("iframe"), { className: "cmp-print", srcdoc: html });
  frame.setAttribute("sandbox", "allow-same-origin allow-modals");
  frame.style.cssText = "position: fixed; width: 0; height: 0; border: 0";
  frame.addEventListener("load", () => frame.contentWindow.print());
  document.body.append(frame);
}
