// The fixed parts of the HTML report.
#pragma once

#include <string_view>

namespace fieldbake {

inline constexpr std::string_view kReportStyle = R"(
:root { color-scheme: dark; --line: #33363f; --dim: #9aa0ad; }
body { max-width: 1500px; margin: 0 auto; padding: 24px; background: #15161a; color: #e8eaf0;
       font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 24px; }
h2 { margin: 0; font: 600 17px ui-monospace, monospace; }
p { margin: 4px 0 12px; }
a { color: inherit; }
.dim, th, figcaption { color: var(--dim); }
.fail { color: #ff8a80; }
.pass { color: #8bd49c; }
table { width: 100%; margin: 16px 0; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 4px 16px 4px 0; border-bottom: 1px solid var(--line); text-align: left; font-weight: 400; }
section { margin-top: 24px; padding: 16px; border: 1px solid var(--line); border-radius: 8px; }
.pictures { display: grid; grid-template-columns: repeat(3, 1fr); gap: 12px; }
figure { margin: 0; min-width: 0; }
img { display: block; width: 100%; max-height: 80vh; object-fit: contain; image-rendering: pixelated; }
.wipe { position: relative; margin: 12px auto 0; --at: 50%; }
.wipe img { max-height: none; }
.wipe img + img, .wipe input, .wipe i { position: absolute; inset: 0; height: 100%; }
.wipe img + img { clip-path: inset(0 0 0 var(--at)); }
.wipe input { width: 100%; margin: 0; opacity: 0; cursor: ew-resize; }
.wipe i { left: var(--at); width: 2px; margin-left: -1px; background: #fff; }
.wipe:focus-within i { background: #ffd54f; }
.wipe span { position: absolute; top: 8px; left: 8px; padding: 0 8px; border-radius: 4px; background: #000a; }
.wipe span + span { left: auto; right: 8px; }
)";

/// The wipe borrows the pictures above it, so that the page holds each only once.
inline constexpr std::string_view kReportScript = R"(
addEventListener("load", () => {
  for (const wipe of document.querySelectorAll(".wipe")) {
    const [golden, actual] = wipe.closest("section").querySelectorAll("figure img");
    wipe.prepend(golden.cloneNode(), actual.cloneNode());
    wipe.style.maxWidth = 80 * golden.naturalWidth / golden.naturalHeight + "vh";
    const slider = wipe.querySelector("input");
    slider.addEventListener("input", () => wipe.style.setProperty("--at", slider.value + "%"));
  }
});
)";

}  // namespace fieldbake
