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
      if (node.nodeName === "SELECT" && node.options.length) chosen.set(node, node.value);
    },
    afterNodeMorphed(node) {
      // Options are matched by position, so a new one would shift the choice. If the choice has gone, none is made.
      if (chosen.has(node)) node.value = chosen.get(node);
    },
  });
}
