// Keeps the action panel's odds current, and lets the CM type a call's dice down one column.
"use strict";
{
  const refresh = () => htmx.trigger("[role=tabpanel]:not([hidden]) > form", "refresh");
  document.addEventListener("chill:tab", refresh);
  document.addEventListener("chill:live", refresh);
  chill.on("chill:sent", "[role=tabpanel] > form", refresh);

  chill.on("chill:sent", ".card form", (form) => {
    if (!form.querySelector(".menu[open]")) form.reset();
  });

  chill.on("click", "[data-tick-all]", (button) => {
    const boxes = [...button.form.querySelectorAll("[name=who]")];
    const all = boxes.every((box) => box.checked);
    boxes.forEach((box) => { box.checked = !all; });
    refresh();
  });

  // What is typed or ticked in the rows must count, so each row is sent by itself.
  chill.on("click", ".call [value=roll]", (button, event) => {
    const rows = [...button.closest(".call").querySelectorAll("[data-column]")];
    if (!rows.some((row) => [...new FormData(row).values()].some(Boolean))) return;
    event.preventDefault();
    rows.forEach((row) => row.requestSubmit());
  });

  // At once, not when the reply comes, so that fast typing lands in the next row.
  chill.on("submit", "[data-column]", (form) => {
    if (!form.elements.die.value) return;
    const rows = [...form.parentElement.querySelectorAll("[data-column]")];
    const at = rows.indexOf(form);
    [...rows.slice(at + 1), ...rows.slice(0, at)].find((row) => !row.hasAttribute("aria-busy"))?.elements.die.focus();
  });
}
