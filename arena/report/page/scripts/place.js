// The reader's place in a view: how far it is scrolled, what is unfolded, and where the keyboard's focus is.

const FOCUSABLE = "a[href], button, select, input, summary, [tabindex]";
const SCROLLING = "main :is(.scroller, .long)";

let lastFocused = null;

// Following a link may take the focus from it before the view is left, and Safari never gives it any.
for (const type of ["focusin", "click"])
  addEventListener(type, ({ target }) => (lastFocused = target.closest?.(FOCUSABLE) ?? lastFocused), true);

export function currentPlace() {
  const identity = lastFocused?.isConnected ? identityOf(lastFocused) : null;
  return {
    scroll: [scrollX, scrollY],
    inner: everyElement(SCROLLING).map((element) => [element.scrollLeft, element.scrollTop]),
    unfolded: everyElement("details[open]").map((element) => element.id),
    focus: identity && { identity, index: lookAlikes(identity).indexOf(lastFocused) },
  };
}

export function returnTo({ scroll, inner, unfolded, focus }) {
  for (const element of everyElement("details")) element.open = unfolded.includes(element.id);
  if (focus) lookAlikes(focus.identity)[focus.index]?.focus({ preventScroll: true });
  everyElement(SCROLLING).forEach((element, index) => element.scrollTo(...(inner[index] ?? [0, 0])));
  // Even a scroll to where the page stands would stop a swipe.
  if (String(scroll) !== String([scrollX, scrollY])) scrollTo(...scroll);
}

/** Not its position, since rows move as games come in. */
function identityOf(element) {
  const label = element.tagName === "BUTTON" ? (element.ariaLabel ?? element.textContent) : "";
  return `${element.tagName} ${element.getAttribute("href") ?? label}`;
}

function lookAlikes(identity) {
  return everyElement(FOCUSABLE).filter((element) => identityOf(element) === identity);
}

function everyElement(selector) {
  return [...document.querySelectorAll(selector)];
}
