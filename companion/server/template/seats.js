// The seats that this browser was let in to by a table's code, the latest first.

function heldSeats() {
  try {
    return JSON.parse(localStorage.getItem("companion-seats")) ?? [];
  } catch {
    return []; // Private browsing may forbid storage. The seat's own address still works.
  }
}

function takeSeat(token) {
  const link = new URL(`./?seat=${token}`, location.href).href;
  const others = heldSeats().filter((held) => held.token !== token);
  try {
    localStorage.setItem("companion-seats", JSON.stringify([{ token, link, code: location.search }, ...others].slice(0, 5)));
  } catch {}
  location.replace(link);
}

// For the bare address, and for a code that has been closed since it let this browser in.
function returnToSeat() {
  const held = heldSeats().find(({ code }) => !location.search || code === location.search);
  if (held) location.replace(held.link);
}
