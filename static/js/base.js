// Small conveniences. Every page also works without them.
"use strict";

// <div data-poll="URL"> is replaced by the fragment at that URL for as long as the fragment has data-poll too.
async function poll(region, pause = 500) {
  await new Promise((resolve) => setTimeout(resolve, document.hidden ? 5000 : pause));
  try {
    const response = await fetch(region.dataset.poll);
    if (response.redirected || response.status === 404) return location.reload();
    if (response.ok) {
      const fresh = new DOMParser().parseFromString(await response.text(), "text/html").body.firstElementChild;
      if (fresh.innerHTML !== region.innerHTML) {
        region.replaceChildren(...fresh.childNodes);
        pause = 400;
      }
      if (!fresh.dataset.poll) return;
    }
  } catch {
    // The server is restarting or the network is down: ask again.
  }
  poll(region, Math.min(pause * 1.25, 5000));
}
document.querySelectorAll("[data-poll]").forEach((region) => poll(region));

// <button data-copy="ID"> copies the value of that field.
document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const field = document.getElementById(button.dataset.copy);
  field.select();
  if (navigator.clipboard) await navigator.clipboard.writeText(field.value);
  else document.execCommand("copy");
  button.textContent = button.dataset.copied;
});

// <input type="file" data-max-bytes data-too-large="message"> refuses a large file before it is sent.
document.addEventListener("change", ({ target }) => {
  if (!target.dataset.maxBytes) return;
  const tooLarge = [...target.files].some((file) => file.size > Number(target.dataset.maxBytes));
  target.setCustomValidity(tooLarge ? target.dataset.tooLarge : "");
  target.reportValidity();
});

// <form data-once> ignores a second click, which would spend an attempt.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!("once" in form.dataset)) return;
  if (form.ariaBusy === "true") return event.preventDefault();
  form.ariaBusy = "true";
  setTimeout(() => (form.ariaBusy = "false"), 20000);
});
addEventListener("pageshow", () => document.querySelectorAll("form[data-once]").forEach((form) => (form.ariaBusy = "false")));

// <select data-local-zone> starts at the browser's time zone.
for (const select of document.querySelectorAll("select[data-local-zone]")) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if ([...select.options].some((option) => option.value === zone)) select.value = zone;
}
