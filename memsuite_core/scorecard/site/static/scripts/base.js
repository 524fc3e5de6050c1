// Improves pages that already work without it. `memsuite render` joins these files into site.js.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const isPlainClick = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
const ROOT = new URL(".", document.currentScript.src);
const PAGE = location.pathname;
