#!/bin/sh
# Opens a report in Chromium at phone and desktop width, and operates every toggle: check_page.sh BIN
set -eu
bin=${1:?usage: check_page.sh BIN}
directory=$(mktemp -d)
trap 'rm -rf "$directory"' EXIT

# Hill climbing fails often and greedy search is not optimal, so every part of the page appears.
"$bin" bench depths --solvers manhattan,greedy,hill-climbing --out "$directory" >/dev/null

cat >"$directory/check.html" <<'HTML'
<!doctype html>
<script>
function checkPage(frame) {
  const page = frame.contentDocument;
  const selectAll = (selector) => [...page.querySelectorAll(selector)];
  const listVisibleCharts = () => selectAll("svg").filter((svg) => svg.checkVisibility());
  const errors = new Set();
  const neverVisibleCharts = new Set(selectAll("svg"));
  const checkLayout = () => {
    const root = page.documentElement;
    if (root.scrollWidth > root.clientWidth) errors.add("the page scrolls horizontally");
    if (listVisibleCharts().length !== 5) errors.add(`${listVisibleCharts().length} charts are visible, expected 5`);
    for (const svg of listVisibleCharts()) {
      neverVisibleCharts.delete(svg);
      const content = svg.getBBox(), viewBox = svg.viewBox.baseVal;
      if (content.width > viewBox.width + 1 || content.height > viewBox.height + 1) errors.add("a chart exceeds its viewBox");
    }
  };
  const clickAndCheck = (label) => { label.click(); checkLayout(); };
  for (const metric of selectAll("label[for^=metric]")) {
    clickAndCheck(metric);
    selectAll("label:not([for^=metric])").forEach(clickAndCheck);
  }
  for (const option of selectAll("option")) { option.selected = true; checkLayout(); }
  if (neverVisibleCharts.size > 0) errors.add(`no toggle shows ${neverVisibleCharts.size} of the charts`);
  if (selectAll("script, link, [src], [href]").length > 0) errors.add("the page has a script or an external resource");
  document.body.append(`\npage at ${frame.width}: ${[...errors].join("; ") || "passed"}\n`);
}
</script>
<iframe src="report.html" width="360" onload="checkPage(this)"></iframe>
<iframe src="report.html" width="1280" onload="checkPage(this)"></iframe>
HTML

set -- --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --allow-file-access-from-files
# Chromium's sandbox does not start as root.
if [ "$(id -u)" = 0 ]; then set -- "$@" --no-sandbox; fi
timeout 120 "${CHROMIUM:-chromium}" "$@" --user-data-dir="$directory/profile" \
    --dump-dom "file://$directory/check.html" >"$directory/dom" 2>"$directory/log" || { cat "$directory/log" >&2; exit 1; }
grep '^page at' "$directory/dom"
test "$(grep -c '^page at .*: passed$' "$directory/dom")" = 2
