// Sends every tap in order, and retries it with the same key until the server answers.
//
// A form opts in with data-tap, and may add:
//   data-once     ignore it while it is being sent      data-reset   clear it once it has worked
//   data-inline   show general errors in it             data-into    put the reply into this element
//   data-confirm  ask first                             data-says    a notice to show once it has worked
"use strict";
{
  const PATIENCE = 8000;
  const FRESH = 10 * 60e3;
  const banner = document.getElementById("unsent");
  // Kept across a reload, which would otherwise drop what has not gone yet.
  const queue = (chill.recall("sessionStorage", "taps") ?? []).filter((tap) => Date.now() - tap.at < FRESH);
  const forms = new WeakMap();
  let sending = false;
  let failures = 0;
  let timer;

  function csrfToken() {
    const meta = document.querySelector("meta[name=csrf]");
    // The cookie is newer than the page if someone has signed in on another tab.
    const cookie = document.cookie.split("; ").find((pair) => pair.startsWith(`${meta.dataset.cookie}=`));
    return cookie?.split("=")[1] ?? meta.content;
  }

  function bodyOf(form, submitter) {
    const data = new URLSearchParams(new FormData(form));
    for (const input of form.querySelectorAll("[data-if-shown]")) if (!input.offsetParent) data.delete(input.name);
    if (submitter?.name) data.append(submitter.name, submitter.value);
    return data.toString();
  }

  function clearErrors(form) {
    form.querySelectorAll(".error[data-kept]").forEach((error) => error.remove());
    form.querySelectorAll("[aria-invalid]").forEach((input) => input.removeAttribute("aria-invalid"));
  }

  function showErrors(form, errors) {
    for (const [name, message] of Object.entries(errors)) {
      const input = form?.isConnected && name && form.querySelector(`[name="${CSS.escape(name)}"]`);
      const place = (input?.offsetParent && input.closest(".field")) || (form?.offsetParent && "inline" in form.dataset && form);
      if (!place) { chill.toast(message, { bad: true }); continue; }
      const error = chill.note("p", "error", message);
      error.setAttribute("role", "alert");
      place.append(error);
      if (input?.offsetParent) {
        input.setAttribute("aria-invalid", "true");
        input.setAttribute("aria-describedby", error.id);
        input.focus();
        input.select?.();
      }
    }
  }

  function finish(tap, response, text) {
    const form = forms.get(tap);
    form?.removeAttribute("aria-busy");
    if (!response.ok) {
      const json = response.headers.get("Content-Type")?.includes("json");
      return showErrors(form, json ? JSON.parse(text).errors : { "": `The server refused that (${response.status}).` });
    }
    if (!form) return;
    if (response.headers.has("HX-Redirect")) return location.assign(response.headers.get("HX-Redirect"));
    if (form.closest("[data-reload]")) {
      form.setAttribute("aria-busy", "true"); // until the new page comes, it must not be sent again
      return location.reload();
    }
    if (form.dataset.says) chill.toast(form.dataset.says);
    if (form.dataset.into) htmx.swap(form.dataset.into, text, { swapStyle: "innerHTML" });
    if ("reset" in form.dataset && bodyOf(form) === tap.typed) form.reset();
    form.dispatchEvent(new CustomEvent("chill:sent", { bubbles: true, detail: text }));
  }

  function saved() {
    chill.remember("sessionStorage", "taps", queue);
    banner.hidden = !(failures && queue.length);
    const count = queue.length === 1 ? "A tap has" : `${queue.length} taps have`;
    banner.firstElementChild.textContent = `${count} not reached the table yet. Retrying is safe.`;
  }

  async function pump() {
    if (sending || !queue.length) return;
    clearTimeout(timer);
    sending = true;
    const tap = queue[0];
    let response, text;
    try {
      response = await fetch(tap.url, {
        method: "POST",
        body: new URLSearchParams(tap.body),
        headers: { "X-CSRFToken": csrfToken(), "X-Tap-Key": tap.key },
        signal: AbortSignal.timeout?.(PATIENCE),
      });
      text = await response.text();
    } catch { /* unanswered, and so tried again below */ }
    sending = false;
    if (text === undefined || response.status >= 500 || response.status === 429) {
      failures += 1;
      timer = setTimeout(pump, Math.min(500 * failures, 3000));
      return saved();
    }
    failures = 0;
    if (queue[0] === tap) queue.shift();
    saved();
    pump();
    finish(tap, response, text);
  }

  chill.on("submit", "form", (form, event) => {
    const busy = "once" in form.dataset && form.hasAttribute("aria-busy");
    if (busy || (form.dataset.confirm && !confirm(form.dataset.confirm))) return event.preventDefault();
    form.setAttribute("aria-busy", "true");
    if (!("tap" in form.dataset)) return;
    event.preventDefault();
    clearErrors(form);
    const body = bodyOf(form, event.submitter);
    const tap = { url: form.getAttribute("action"), body, typed: bodyOf(form), key: chill.key(), at: Date.now() };
    forms.set(tap, form);
    queue.push(tap);
    saved();
    pump();
  });
  chill.on("input", "form[data-tap]", clearErrors);
  chill.on("click", "[data-retry]", pump);
  chill.on("click", "[data-discard]", () => {
    queue.splice(0).forEach((tap) => forms.get(tap)?.removeAttribute("aria-busy"));
    failures = 0;
    saved();
  });
  // The Back button can bring a page back with its form still marked as being sent.
  addEventListener("pageshow", () => document.querySelectorAll("form:not([data-tap])").forEach((form) => form.removeAttribute("aria-busy")));
  addEventListener("online", pump);
  pump();
}
