// What to do next: the runbook's first steps, with commands to copy.

/** The command that was copied last, and whether the browser allowed it. */
const copying = { command: null, done: false };

function commandBlock(command, place) {
  const said = command !== copying.command ? "Copy" : copying.done ? "Copied" : "Selected";
  return html("div", { class: "command" }, html("code", {}, command.split(/( )/).map((word) => (word === " " ? word : html("span", {}, word)))),
    html("button", { type: "button", "data-key": `copy ${place}`, "data-copy": "", "aria-live": "polite" }, said));
}

/** A page that came over plain HTTP has no clipboard of its own, and can only copy what is selected. */
async function copy(code) {
  const command = code.textContent;
  let done = true;
  try {
    await navigator.clipboard.writeText(command);
  } catch {
    getSelection().selectAllChildren(code);
    done = document.execCommand("copy");
  }
  Object.assign(copying, { command, done });
}

function stepsBlock({ next }, live) {
  const commands = next?.steps.some((step) => step.command);
  return next && html("div", { class: "steps" }, html("h3", {}, "What to do next"),
    html("ol", {}, next.steps.map(({ text, command }, place) => html("li", {}, named(text), command && commandBlock(command, place)))),
    note(commands && (live ? "Unless Kafka is at localhost:9092, say where it is as you do for ville status. " : "Run it where the replay ran. "),
      next.runbook && ["The runbook has more: ", html("b", {}, next.runbook), " in Ville's docs/alerts.md."]));
}
