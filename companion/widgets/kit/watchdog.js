// Voila says nothing when the connection drops or the kernel dies. This notices, says so, and
// reloads the page as soon as the server can give it a new kernel.

const PING_MS = 2000;
const ANSWER_MS = 4000;
const SILENT_MS = 5000;
const RELOAD_MS = 9000;

function watch(ping, banner) {
  const config = JSON.parse(document.getElementById("jupyter-config-data").textContent);
  let heard = Date.now();
  let checking = false;

  async function check() {
    if (!banner.isConnected) return;
    try {
      ping();
    } catch {} // Sending to a dead kernel throws, and the silence that follows is dealt with below.
    if (checking || Date.now() - heard < SILENT_MS) return;
    checking = true;
    let reply = null;
    const request = new AbortController();
    setTimeout(() => request.abort(), ANSWER_MS);
    try {
      const url = `${config.baseUrl}api/kernels/${config.kernelId}${config.proof}`;
      reply = await fetch(url, { cache: "no-store", signal: request.signal });
      const kernel = reply.ok ? await reply.json() : {};
      // A proxy answers for a server that is away, with a page that would never reload.
      if (!reply.ok && !(reply.status < 500 && reply.headers.has("Content-Security-Policy"))) reply = null;
      // A long calculation is not a lost connection.
      if (kernel.execution_state === "busy" && kernel.connections > 0) heard = Date.now();
    } catch {
      reply = null;
    }
    checking = false;
    const silence = Date.now() - heard;
    banner.hidden = silence < SILENT_MS;
    if (banner.hidden || !reply || document.hidden) return;
    if (!reply.ok || silence > RELOAD_MS) {
      clearInterval(timer);
      location.reload();
    }
  }

  function wake() {
    if (document.hidden) return;
    // Timers stood still while the phone slept, so give the old connection a moment to answer.
    if (Date.now() - heard > SILENT_MS) {
      heard = Date.now() - SILENT_MS;
      banner.hidden = false;
    }
    check();
  }

  const timer = setInterval(check, PING_MS);
  document.addEventListener("visibilitychange", wake);
  return () => {
    heard = Date.now();
    banner.hidden = true;
  };
}
