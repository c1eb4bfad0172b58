// request fetches a page for a script, whose purpose is "refresh" or "dialog".
// It throws if the server is away, and leaves for the sign-in page if the session has ended.
export async function request(purpose, url, options = {}) {
  const response = await fetch(url, { ...options, headers: { "Baton-Script": purpose }, signal: AbortSignal.timeout(20_000) });
  if (response.redirected) {
    location.assign(`/sign-in?${new URLSearchParams({ next: location.pathname + location.search })}`);
    throw new Error("signed out");
  }
  return { response, page: new DOMParser().parseFromString(await response.text(), "text/html") };
}
