// Streamlit adds a history entry each time it rewrites the address, which would make Back lead nowhere.
// Only a change of page gets one.
if (!history.addsPagesOnly) {
  const push = history.pushState.bind(history);
  history.addsPagesOnly = true;
  history.pushState = (state, title, address) =>
    new URL(address, location.href).pathname === location.pathname
      ? history.replaceState(state, title, address)
      : push(state, title, address);
}

// `known` is the cookie that the server saw when this tab connected.
const keepToken = (name, token, known, days) => {
  const held = document.cookie.match(new RegExp(`(?:^|; )${name}=([\\w-]+)`))?.[1];
  if (held && held !== token && held !== known) {
    location.reload(); // another tab has been admitted since, and its workspace must not be lost
  } else {
    const secure = location.protocol === "https:" ? "; Secure" : "";
    document.cookie = `${name}=${token}; Path=/; Max-Age=${days * 24 * 3600}; SameSite=Strict${secure}`;
  }
};
