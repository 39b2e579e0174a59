/** Opens a service's page in a small window. It returns null if the browser blocks that. */
export function openPopup(url: string): Window | null {
  const popup = window.open("", "_blank", "popup,width=560,height=720");
  if (popup) {
    popup.opener = null; // so that the service's page cannot send this one elsewhere
    popup.location.href = url;
  }
  return popup;
}

/** Closes a popup once it is back at Toolroom. A browser refuses before that, as the popup has no opener. */
export function closePopup(popup: Window | null) {
  if (!popup || popup.closed) {
    return;
  }
  if (isOurs(popup)) {
    popup.close();
  } else {
    setTimeout(() => closePopup(popup), 200);
  }
}

function isOurs(popup: Window): boolean {
  try {
    return popup.location.origin === location.origin;
  } catch {
    return false; // another origin's address cannot be read
  }
}

/** Returns why a sign-in has failed, if its popup has come back to the server's page that says so. */
export function failureIn(popup: Window | null): string | undefined {
  if (!popup || popup.closed || !isOurs(popup)) {
    return undefined;
  }
  return popup.document.querySelector("[role=alert]")?.textContent ?? undefined;
}
