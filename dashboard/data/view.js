// Shows HTML that the server has escaped, and follows its links without loading the page again.

// Here, so that no view is ever seen without it. rendering.py defines STYLE.
window.affordStyle ??= document.head.appendChild(document.createElement("style"));
window.affordStyle.textContent = STYLE;

function go(address, stay) {
  history.pushState({}, "", address);
  dispatchEvent(new PopStateEvent("popstate")); // Streamlit then draws whatever the address says
  if (!stay) document.querySelector("[data-testid=stMain]")?.scrollTo(0, 0);
}

function follow(event) {
  const link = event.target.closest("a");
  const address = link?.getAttribute("href");
  if (!address?.startsWith("./") || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  link.closest("details.shelf")?.removeAttribute("open");
  go(address, link.hasAttribute("data-stay"));
}

export default function ({ data, parentElement }) {
  let view = parentElement.querySelector(".afford");
  if (!view) {
    view = parentElement.appendChild(document.createElement("div"));
    view.className = "afford";
    view.addEventListener("click", follow);
  }
  if (view.shown === data.html) return;
  view.innerHTML = view.shown = data.html;
  const canvas = view.querySelector("canvas[data-map]");
  if (canvas) showMap(canvas, go);
}
