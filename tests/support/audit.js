() => {
  const faults = new Set();
  const root = document.querySelector(".cmp .dialog") ?? document.querySelector(".cmp");
  const label = (el) => `<${el.localName} class="${el.getAttribute("class") ?? ""}"> ${el.textContent.trim().slice(0, 40)}`;
  const shown = [...root.querySelectorAll("*")].filter((el) => {
    const box = el.getBoundingClientRect();
    return el.checkVisibility({ visibilityProperty: true, opacityProperty: true }) && box.width > 1 && box.height > 1;
  });

  if (document.documentElement.scrollWidth > innerWidth) faults.add("the page scrolls sideways");
  for (const el of shown) {
    const scrolls = /auto|scroll/.test(getComputedStyle(el).overflowX) && el.scrollWidth > el.clientWidth + 1;
    const overhangs = !el.ownerSVGElement && el.getBoundingClientRect().right > innerWidth + 1;
    if (overhangs || (scrolls && !el.matches("input, textarea, select"))) faults.add(`too wide: ${label(el)}`);
  }

  for (const el of shown.filter((el) => el.matches("button, a, input, select, textarea, summary"))) {
    const box = (el.matches("[type=checkbox], [type=radio]") ? el.closest("label") : el).getBoundingClientRect();
    if (Math.min(box.width, box.height) < 43.5) faults.add(`target under 44 px: ${label(el)}`);
    const name = el.getAttribute("aria-label") || el.labels?.[0]?.textContent || el.textContent;
    if (!name.trim()) faults.add(`no name: ${el.outerHTML.slice(0, 80)}`);
  }

  const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminance = (layers) => {
    for (const colour of ["#fff", ...layers]) {
      pen.fillStyle = colour;
      pen.fillRect(0, 0, 1, 1);
    }
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((byte) => {
      const c = byte / 255;
      return c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4;
    });
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  };
  for (const el of shown) {
    const hasText = [...el.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
    if (!hasText || el.closest(":disabled")) continue;
    const style = getComputedStyle(el);
    const grounds = [];
    for (let at = el; at; at = at.parentElement) grounds.unshift(getComputedStyle(at).backgroundColor);
    const ink = el.ownerSVGElement ? style.fill : style.color;
    const [dark, light] = [luminance(grounds), luminance([...grounds, ink])].sort((a, b) => a - b);
    const size = parseFloat(style.fontSize);
    const large = size >= 24 || (size >= 18.66 && style.fontWeight >= 700);
    const ratio = (light + 0.05) / (dark + 0.05);
    if (ratio < (large ? 3 : 4.5)) faults.add(`contrast ${ratio.toFixed(2)}: ${label(el)}`);
  }
  return [...faults];
}
