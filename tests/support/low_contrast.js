// The visible texts whose contrast with their ground is under WCAG's 4.5, in HTML or in SVG.
() => {
  const luminance = (colour) => {
    const [r, g, b] = colour.match(/[\d.]+/g).map((part) => {
      const value = part / 255;
      return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
    });
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  };
  const ground = (element) => {
    if (element instanceof SVGElement) {
      const box = element.parentNode.querySelector("rect:not(.zone)");
      return getComputedStyle(box ?? document.querySelector("rect")).fill;
    }
    const colour = getComputedStyle(element).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? ground(element.parentElement) : colour;
  };
  const hasText = (node) => node.nodeType === Node.TEXT_NODE && node.data.trim();
  return [...document.querySelectorAll("body *, text")]
    .filter((element) => element.checkVisibility() && [...element.childNodes].some(hasText))
    .filter((element) => {
      const ink = getComputedStyle(element)[element instanceof SVGElement ? "fill" : "color"];
      const [low, high] = [ink, ground(element)].map(luminance).sort((a, b) => a - b);
      return (high + 0.05) / (low + 0.05) < 4.5;
    })
    .map((element) => element.textContent);
}
