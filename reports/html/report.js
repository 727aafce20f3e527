"use strict";
const form = document.getElementById("filter");
const cards = [...document.querySelectorAll("article")].map((node) => ({ node, text: node.textContent.toLowerCase() }));

function filter() {
  const { severity, rule, text, count } = form.elements;
  const words = text.value.toLowerCase().split(/\s+/);
  let shown = 0;
  for (const card of cards) {
    const fits = (!severity.value || card.node.dataset.severity === severity.value) &&
      (!rule.value || card.node.dataset.rule === rule.value) &&
      words.every((word) => card.text.includes(word));
    card.node.hidden = !fits;
    shown += fits;
  }
  count.value = `${shown} of ${cards.length} shown`;
}

async function copy(button) {
  const markdown = button.dataset.markdown;
  let copied = true;
  try {
    await navigator.clipboard.writeText(markdown);
  } catch {
    document.addEventListener("copy", (event) => {
      event.clipboardData.setData("text/plain", markdown);
      event.preventDefault();
    }, { once: true });
    copied = document.execCommand("copy");
  }
  button.textContent = copied ? "Copied" : "The browser refused";
  setTimeout(() => { button.textContent = "Copy as Markdown"; }, 2000);
}

if (form) {
  form.hidden = false;
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  filter();
}
for (const button of document.querySelectorAll("button")) {
  button.hidden = false;
  button.addEventListener("click", () => copy(button));
}
for (const link of document.querySelectorAll("a.cell[href]")) {
  link.addEventListener("click", () => {
    form.reset();
    filter();
  });
}
