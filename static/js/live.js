// Holds the page's one stream, and morphs what it brings into place.
"use strict";
{
  const SILENCE = 40e3; // the server pings every 15 seconds
  const GRACE = 1500; // a blink is not worth a warning
  const LOG_LINES = 200;
  const body = document.body;
  let source, retry, watchdog, warning;

  function setLink(state) {
    clearTimeout(warning);
    warning = undefined;
    body.dataset.link = state;
    document.getElementById("cut-off").hidden = state !== "cut off";
    document.getElementById("link-state")?.replaceChildren(state);
  }

  function place(piece) {
    const old = document.getElementById(piece.id);
    if (old) return Idiomorph.morph(old, piece);
    const list = document.getElementById(piece.dataset.into);
    const next = list && [...list.children].find((item) => item.dataset.at <= piece.dataset.at);
    // A line older than all that are shown belongs to the journal.
    if (next || list?.children.length === 0) list.insertBefore(piece, next ?? null);
    // The newest comes into view, unless the CM's pointer is among the old ones.
    if (list?.firstElementChild === piece) list.closest(".log-scroll:not(:hover)")?.scrollTo(0, 0);
    while (list?.children.length > LOG_LINES) list.lastElementChild.remove();
  }

  function flash(output, by) {
    const pool = output.closest(".pool");
    const last = pool.querySelector(".delta");
    const total = by + Number(last?.dataset.by ?? 0);
    last?.remove();
    if (!total) return;
    const delta = chill.note("span", "delta", total > 0 ? `+${total}` : `−${-total}`);
    delta.dataset.by = total;
    delta.setAttribute("aria-hidden", "true");
    pool.append(delta);
    setTimeout(() => delta.remove(), 6000);
  }

  function apply(html) {
    const message = Object.assign(document.createElement("template"), { innerHTML: html }).content;
    const pieces = [...message.children];
    const news = pieces.findLast((piece) => piece.dataset.why)?.dataset.why;
    const latest = message.querySelector("[data-why]")?.dataset.why;
    const outputs = [...document.querySelectorAll("output[data-pool]")].map((output) => [output, Number(output.value)]);
    pieces.forEach(place);
    const changed = outputs.filter(([output, was]) => output.isConnected && Number(output.value) !== was);
    changed.forEach(([output, was]) => flash(output, output.value - was));
    if (news || (changed.length && latest)) chill.toast(news ?? latest);
    document.dispatchEvent(new CustomEvent("chill:live", { detail: pieces.map((piece) => piece.id) }));
  }

  function heard() {
    clearTimeout(watchdog);
    watchdog = setTimeout(lost, SILENCE);
  }

  function close() {
    source?.close();
    clearTimeout(retry);
    clearTimeout(watchdog);
  }

  async function lost() {
    const refused = source.readyState === EventSource.CLOSED;
    close();
    warning ??= setTimeout(() => setLink("cut off"), GRACE);
    retry = setTimeout(open, body.dataset.link === "live" ? 300 : 1500);
    // EventSource hides the status. If this page is no longer ours, reloading it says so.
    const page = refused && (await fetch(location.href, { method: "HEAD" }).catch(() => null));
    if (page?.redirected || page?.status === 403 || page?.status === 404) location.reload();
  }

  function open() {
    close();
    // A browser allows six connections to a server, so a hidden tab gives its one up.
    if (document.hidden) return;
    source = new EventSource(body.dataset.stream);
    source.onmessage = (event) => { heard(); setLink("live"); apply(event.data); };
    source.addEventListener("ping", heard);
    source.onerror = lost;
    heard();
  }

  document.addEventListener("visibilitychange", open);
  addEventListener("online", open);
  addEventListener("offline", () => setLink("cut off"));
  addEventListener("pagehide", close);
  addEventListener("pageshow", (event) => { if (event.persisted) open(); });
  open();
}
