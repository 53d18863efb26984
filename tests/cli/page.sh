#!/usr/bin/env bash
# The HTML report, in a headless browser. BROWSER_PROGRAM names one other than chromium.
source "$(dirname "$0")/../support/harness.sh"
browser=${BROWSER_PROGRAM:-chromium}
needs "$browser"

# observe PAGE SCRIPT: runs the script after the page's own, and puts what it says in `seen`.
observe() {
  local options=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
    --disable-background-networking --disable-component-update "--user-data-dir=$PWD/browser"
    '--host-resolver-rules=MAP * ~NOTFOUND')
  ((EUID != 0)) || options+=(--no-sandbox)
  cat "$1" - >probed.html <<END
<pre id="seen"></pre><script>
const say = (...values) => document.getElementById('seen').append('\nseen: ' + values.join('|'));
const texts = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent);
const click = (label) => [...document.querySelectorAll('th button')]
  .find((button) => button.textContent === label).click();
$2
say('end');
</script>
END
  # The browser's sockets need a short path, and it must not load the toolchain's libraries.
  env -u TMPDIR -u LD_LIBRARY_PATH "$browser" "${options[@]}" --dump-dom "file://$PWD/probed.html" \
    2>err | sed -n 's/^seen: //p' | tee seen >out
  has seen '^end'
}

test_comparison() {
  exits 0 "$HONE" ab --runs 3 --html page.html -- "$SOURCE/tests/cli/scripted_program.sh"
  lacks page.html '(src|href)=|https?:'
  observe page.html "
    say(...texts('h1'), ...texts('#skip-line'));
    const [a, b] = [...document.querySelectorAll('.card:last-child .fill')];
    say('bars', (b.offsetWidth / a.offsetWidth).toFixed(1), texts('.interval').length);
    say('first', ...texts('.name'));
    click('GPU with Hone'); say('descending', ...texts('.name'));
    click('GPU with Hone'); say('ascending', ...texts('.name'));"
  has seen 'GPU time 1.67× faster\|hone_optimizer.skip_shaders = 00000000000000bb$'
  has seen '^bars\|0.6\|3$'
  has seen '^first\|blur\|sky$'
  has seen '^descending\|sky\|blur$'
  has seen '^ascending\|blur\|sky$'
}

test_names_stay_text() {
  exits 0 "$HONE" report "$SOURCE/tests/cli/format_1.jsonl" --html page.html
  observe page.html "say('images', document.images.length); say(...texts('h1, .name, td .quiet'));"
  has seen '^images\|0$'
  has seen '\|&lt;/script&gt;&lt;img id=injected'
  has seen 'Creation time 7.5 ms · GPU time 16 ms'
  has seen 'variant 0=24: kept, 240 µs → 40 µs a dispatch, 6× the speed'
}

run_tests "$@"
