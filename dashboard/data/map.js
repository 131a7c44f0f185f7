// The map of words. Commoner words are labelled first, and more appear as there is room.

function showMap(canvas, go) {
  const { points, word, nearest } = JSON.parse(canvas.dataset.map);
  const card = canvas.parentElement;
  const pen = canvas.getContext("2d");
  const rank = (text) => (text === word ? 0 : nearest.includes(text) ? 1 : 2);
  const places = points.map(([text, x, y, group]) => ({ text, x, y, group, rank: rank(text) }));
  places.sort((one, other) => one.rank - other.rank);
  const whole = { x: 0.5, y: 0.5, zoom: 1 };
  const close = Math.max(1, Math.sqrt(places.length) / 11); // leaves a hundred or so words in view
  let view = places[0].rank < 2 ? { x: places[0].x, y: places[0].y, zoom: close } : whole;
  let labels = [];
  let drag = null;
  let frame = 0;

  const scale = () => [(canvas.clientWidth - 120) * view.zoom, (canvas.clientHeight - 50) * view.zoom];
  const labelAt = ({ offsetX: x, offsetY: y }) =>
    labels.find((box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom);

  function paint() {
    const [width, height, [across, down]] = [canvas.clientWidth, canvas.clientHeight, scale()];
    const colours = [...card.querySelectorAll(".key span")].map((key) => getComputedStyle(key).color);
    const { fontFamily, color, backgroundColor } = getComputedStyle(card);
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);
    labels = [];
    pen.globalAlpha = 0.3;
    for (const place of places) {
      const [x, y] = [width / 2 + (place.x - view.x) * across, height / 2 + (place.y - view.y) * down];
      if (x < 0 || x > width || y < 0 || y > height) continue;
      const font = `${["700 20px", "700 15px", "14px"][place.rank]} ${fontFamily}`;
      place.half ??= ((pen.font = font), pen.measureText(place.text).width / 2 + 4);
      const box = { place, font, x, y, left: x - place.half, right: x + place.half, top: y - 9, bottom: y + 9 };
      const clashes = (other) =>
        box.left < other.right && other.left < box.right && box.top < other.bottom && other.top < box.bottom;
      if (!labels.some(clashes)) labels.push(box);
      else {
        pen.fillStyle = colours[place.group];
        pen.fill(new Path2D(`M${x - 2} ${y}a2 2 0 1 0 0-.01`));
      }
    }
    Object.assign(pen, { globalAlpha: 1, textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 4 });
    pen.strokeStyle = backgroundColor;
    for (const { place, font, x, y } of labels) {
      Object.assign(pen, { font, fillStyle: place.rank ? colours[place.group] : color });
      pen.strokeText(place.text, x, y);
      pen.fillText(place.text, x, y);
    }
    Object.assign(canvas.dataset, { zoom: view.zoom, labelled: labels.length });
  }

  function move(to) {
    const within = (value) => Math.min(1, Math.max(0, value));
    view = { x: within(to.x), y: within(to.y), zoom: to.zoom };
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(paint);
  }

  // The point `dx`, `dy` pixels from the centre stays where it is.
  function zoom(factor, dx = 0, dy = 0) {
    const next = Math.min(60, Math.max(1, view.zoom * factor));
    const [[across, down], shift] = [scale(), 1 - view.zoom / next];
    move({ x: view.x + (dx / across) * shift, y: view.y + (dy / down) * shift, zoom: next });
  }

  canvas.onwheel = (event) => {
    event.preventDefault();
    const factor = Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002));
    zoom(factor, event.offsetX - canvas.clientWidth / 2, event.offsetY - canvas.clientHeight / 2);
  };
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    drag = { view, x: event.offsetX, y: event.offsetY };
  };
  canvas.onpointermove = (event) => {
    canvas.style.cursor = labelAt(event) && !drag ? "pointer" : "";
    if (!drag) return;
    const [dx, dy, [across, down]] = [event.offsetX - drag.x, event.offsetY - drag.y, scale()];
    drag.moved ||= Math.hypot(dx, dy) > 4;
    if (drag.moved) move({ x: drag.view.x - dx / across, y: drag.view.y - dy / down, zoom: view.zoom });
  };
  canvas.onpointerup = (event) => {
    const label = drag && !drag.moved && labelAt(event);
    drag = null;
    if (label) go(canvas.dataset.link.replace(/_$/, () => encodeURIComponent(label.place.text)));
  };
  for (const button of card.querySelectorAll("[data-zoom]")) {
    button.onclick = () => (+button.dataset.zoom ? zoom(+button.dataset.zoom) : move(whole));
  }
  new ResizeObserver(() => move(view)).observe(canvas);
  card.ontransitionend = () => move(view); // the theme has changed
}
