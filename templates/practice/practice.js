// Sends what is typed to the local server and shows its reply.
const parts = [...document.querySelectorAll("form.part")];

async function post(form, action) {
  const response = await fetch(`${form.dataset.url}/${action}`, { method: "POST", body: new URLSearchParams(new FormData(form)) });
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}

parts.forEach((form, place) => {
  const preview = form.querySelector(".preview");
  const reply = form.querySelector(".reply");

  form.querySelector("input")?.addEventListener("input", async ({ target }) => {
    const typed = target.value;
    const reading = await post(form, "read").catch(() => ({}));
    if (typed !== target.value) return; // a later keystroke has overtaken this one
    preview.textContent = reading.message || (reading.read_as ? `${preview.dataset.readAs} ${reading.read_as}` : "");
  });

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const action = event.submitter?.value ?? "answer";
    try {
      const { html, solved } = await post(form, action);
      reply.innerHTML = html;
      if (solved && action === "answer") (parts[place + 1]?.elements.text ?? document.getElementById("next")).focus();
    } catch {
      reply.textContent = reply.dataset.lost;
    }
  });
});
