// The console works without this. It adds the copy buttons, and keeps the figures up to date.

const UPDATE_MS = 3000;
const COPIED_MS = 2000;

for (const button of document.querySelectorAll('[data-copy]')) {
  button.hidden = false;
  button.addEventListener('click', async () => {
    getSelection().selectAllChildren(button.previousElementSibling);
    // The clipboard is offered only at localhost and over HTTPS.
    const isCopied = await (navigator.clipboard?.writeText(button.dataset.copy).then(
      () => true,
      () => false,
    ) ?? document.execCommand('copy'));
    button.textContent = isCopied ? 'Copied' : 'Press Ctrl+C';
    setTimeout(() => {
      button.textContent = 'Copy';
    }, COPIED_MS);
  });
}

async function update() {
  const response = await fetch(location.origin + location.pathname).catch(() => undefined);
  document.getElementById('offline').hidden = response?.ok === true;
  if (!response?.ok) return;
  const fresh = new DOMParser().parseFromString(await response.text(), 'text/html');
  // After a restart or an edit to the settings, the forms are out of date too.
  if (fresh.body.dataset.edition !== document.body.dataset.edition) return location.reload();
  for (const part of document.querySelectorAll('[data-live]')) {
    const next = fresh.getElementById(part.id);
    const isInUse =
      part.contains(document.activeElement) || (!getSelection().isCollapsed && getSelection().containsNode(part, true));
    if (next && !isInUse && next.innerHTML !== part.innerHTML) part.replaceChildren(...next.childNodes);
  }
}

setInterval(() => document.hidden || update(), UPDATE_MS);
