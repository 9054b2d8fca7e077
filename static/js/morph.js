// Teaches every morph to leave alone what the person is doing: typed text, ticks, open panels and our own notes.
"use strict";
{
  const THEIRS = new Set(["open", "checked", "selected", "aria-invalid", "aria-describedby", "aria-busy"]);
  const TYPED = "textarea, input:not([type=hidden], [type=checkbox], [type=radio])";
  const chosen = new WeakMap();

  Object.assign(Idiomorph.defaults.callbacks, {
    beforeAttributeUpdated: (name, element) => !(THEIRS.has(name) || (name === "value" && element.matches(TYPED))),
    beforeNodeRemoved: (node) => !node.hasAttribute?.("data-kept"),
    beforeNodeMorphed(node) {
      if (node.nodeName !== "SELECT" || !node.options.length) return;
      chosen.set(node, { value: node.value, start: node.querySelector("[selected]")?.value });
    },
    afterNodeMorphed(node) {
      if (!chosen.has(node)) return;
      // Options are matched by position, so one more or fewer would shift the choice, and the one that a reset returns to.
      const { value, start } = chosen.get(node);
      for (const option of node.options) option.defaultSelected = option.value === start;
      node.value = value; // if the choice has gone, none is made
    },
  });
}
