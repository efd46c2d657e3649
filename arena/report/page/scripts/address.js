// The address after the # holds the view and all its state: #/game?number=7&deal=3&move=40&seat=2

export function address(view, state = {}) {
  const given = Object.entries(state).filter(
    ([, value]) => value !== null && value !== undefined && value !== "",
  );
  const query = given.map(([key, value]) => `${key}=${encodeURIComponent(value)}`).join("&");
  return `#/${view}${query && `?${query}`}`;
}

export function currentAddress() {
  const [, view, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/);
  return { view, state: Object.fromEntries(new URLSearchParams(query)) };
}

/** Keep the address up to date without adding to the browser's history. */
export function remember(view, state) {
  history.replaceState(history.state, "", address(view, state));
}

/** A number from the address, which anyone may have edited, brought within bounds. */
export function within(value, least, most) {
  return Math.max(least, Math.min(Number.parseInt(value, 10) || 0, most));
}
