// The sheet form's rows of skills, edges and disciplines: add one, and ask for a subject only where there is one.
"use strict";
{
  function showSubject(row) {
    const withSubject = row.closest("[data-with-subject]")?.dataset.withSubject.split(" ");
    if (!withSubject) return;
    const takes = withSubject.includes(row.querySelector("select").value || null);
    const cell = row.querySelector(".subject-cell");
    cell.hidden = !takes && !cell.querySelector("input").value;
  }
  document.querySelectorAll(".holding").forEach(showSubject);
  chill.on("change", ".holding", showSubject);

  chill.on("click", "[data-add-row]", (button) => {
    const table = button.closest("[data-holdings]");
    const [template, total] = [table.querySelector("template"), table.querySelector("[name$=TOTAL_FORMS]")];
    template.insertAdjacentHTML("beforebegin", template.innerHTML.replaceAll("__prefix__", total.value++));
    showSubject(template.previousElementSibling);
    template.previousElementSibling.querySelector("select, input").focus();
  });
}
