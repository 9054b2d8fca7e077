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
      if (node.nodeName === "SELECT") chosen.set(node, node.value);
    },
    afterNodeMorphed(node) {
      // Options are matched by position, so a new one would shift the choice.
      const value = chosen.get(node);
      if (value !== undefined && [...node.options].some((option) => option.value === value)) node.value = value;
    },
  });
}
