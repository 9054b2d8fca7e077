// For a page that reloads after each tap: keeps what is half typed in its other forms.
"use strict";
{
  const KEY = `drafts ${location.pathname}`;
  const forms = [...document.querySelectorAll("[data-reload] form")];
  const values = (form) => [...new FormData(form)];
  const nameOf = (form) => JSON.stringify([form.getAttribute("action"), ...new FormData(form).keys()]);
  const drawn = new Map(forms.map((form) => [form, JSON.stringify(values(form))]));

  const drafts = chill.recall("sessionStorage", KEY) ?? {};
  for (const form of forms.filter((each) => nameOf(each) in drafts)) {
    for (const [name, value] of drafts[nameOf(form)]) form.elements[name].value = value;
    form.closest("details")?.setAttribute("open", "");
  }

  // A draft is still checked against the text that it began from, unless its writer has been told of a newer one.
  const draft = (form) => values(form).filter(([name]) => name !== "seen" || !form.querySelector("[aria-invalid]"));
  addEventListener("pagehide", () => {
    const kept = forms.filter((form) => !form.hasAttribute("aria-busy") && JSON.stringify(values(form)) !== drawn.get(form));
    chill.remember("sessionStorage", KEY, Object.fromEntries(kept.map((form) => [nameOf(form), draft(form)])));
  });
}
