// The builder: typed fields save themselves, Next walks the steps, and approval leads to the sheet.
"use strict";
{
  const unsaved = new Map();
  function save(form) {
    clearTimeout(unsaved.get(form));
    if (unsaved.delete(form)) form.requestSubmit();
  }
  chill.on("input", "[data-autosave]", (form) => {
    clearTimeout(unsaved.get(form));
    unsaved.set(form, setTimeout(save, 500, form));
  });
  // On a slow link, typing can start before this script has arrived.
  for (const input of document.querySelectorAll("[data-autosave] input")) {
    if (input.value !== input.defaultValue) unsaved.set(input.form, setTimeout(save, 500, input.form));
  }
  chill.on("focusout", "[data-autosave]", save);
  addEventListener("pagehide", () => [...unsaved.keys()].forEach(save));

  chill.on("click", "[data-next]", () => document.querySelector("[role=tab][aria-selected=true]").nextElementSibling.click());
  document.addEventListener("chill:tab", () => scrollTo(0, 0));
  chill.on("chill:sent", "#professions", () => chill.toast("Done. Give them a name, then look through the steps."));

  document.addEventListener("chill:live", () => {
    if ("approved" in document.getElementById("budget").dataset) return location.reload();
    const profession = document.querySelector("[name='profile:profession']");
    const theirs = profession === document.activeElement || unsaved.has(profession.form) || profession.form.hasAttribute("aria-busy");
    if (!theirs) profession.value = document.getElementById("review").dataset.profession;
  });
}
