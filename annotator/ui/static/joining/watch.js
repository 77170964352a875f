// Reloads a guest's page once its link is renewed, so that it gives way to the page that says so.

const PAUSE_MS = 2000;

async function check() {
  if (location.pathname === "/") return; // the Label page hears of it by itself, and has waiting answers to speak of
  const response = await fetch("/_stcore/health").catch(() => null);
  if (response?.status === 403) location.reload();
}

setInterval(check, PAUSE_MS);
