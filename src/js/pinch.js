// Two fingers zoom a pattern's picture. Its frame then scrolls as any box does, so one finger pans it and,
// at its edge, goes on to scroll the page.
const MOST_ZOOM = 4;

/** @param {TouchEvent} event */
function fingers({ touches: [a, b] }) {
  const span = Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) || 1;
  return { x: (a.clientX + b.clientX) / 2, y: (a.clientY + b.clientY) / 2, span };
}

addEventListener("touchstart", (start) => {
  const frame = /** @type {Element} */ (start.target).closest(".frame");
  const picture = frame?.querySelector("svg");
  if (!frame || !picture || start.touches.length < 2) return;
  const [first, box, zoom] = [fingers(start), picture.getBoundingClientRect(), Number(picture.style.scale || 1)];
  picture.ontouchend = picture.ontouchcancel = () => (picture.ontouchmove = null);
  picture.ontouchmove = (move) => {
    if (move.touches.length < 2) return;
    const { x, y, span } = fingers(move);
    const scale = Math.min(Math.max((zoom * span) / first.span, 1), MOST_ZOOM);
    picture.style.scale = String(scale);
    // What was between the fingers stays between them.
    const { left, top } = picture.getBoundingClientRect();
    frame.scrollBy(left + ((first.x - box.left) * scale) / zoom - x, top + ((first.y - box.top) * scale) / zoom - y);
    return false;
  };
});
