// Where a login's proof is kept until the launch comes back: wherever this browser allows, since in a frame it may
// allow no cookie and no storage. The last place is the LMS's own page, where that offers to keep things.
const PATIENCE_WITH_THE_LMS = 1500;
const login = JSON.parse(document.getElementById("login").textContent);

function attempt(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

function askTheLms(subject, more) {
  const lms = window.parent === window ? window.opener : window.parent;
  const frame = login.frame && attempt(() => (login.frame === "_parent" ? lms : lms.frames[login.frame]));
  if (!frame) return null;
  const message_id = `${login.place} ${subject}`;
  return new Promise((answered) => {
    addEventListener("message", ({ origin, data }) => {
      const isTheAnswer = origin === login.origin && data?.message_id === message_id && data.subject === `${subject}.response`;
      if (isTheAnswer) answered(data.error ? null : data);
    });
    setTimeout(() => answered(null), PATIENCE_WITH_THE_LMS);
    frame.postMessage({ subject, message_id, key: login.place, ...more }, login.origin);
  });
}

// Gives whether the proof will be found again.
async function keepProof() {
  const hasCookie = attempt(() => document.cookie.includes(login.place));
  attempt(() => sessionStorage.setItem(login.place, login.proof));
  if (hasCookie || attempt(() => sessionStorage.getItem(login.place))) return true;
  return Boolean(await askTheLms("lti.put_data", { value: login.proof }));
}

async function findProof() {
  return attempt(() => sessionStorage.getItem(login.place)) ?? (await askTheLms("lti.get_data"))?.value ?? "";
}
