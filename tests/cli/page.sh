#!/usr/bin/env bash
# The HTML report, in a headless browser. BROWSER_PROGRAM names one other than chromium.
source "$(dirname "$0")/../support/harness.sh"
browser=${BROWSER_PROGRAM:-chromium}
needs "$browser"

# observe PAGE SCRIPT: runs the script after the page's own, and puts what it says in `seen`.
observe() {
  local options=(--headless --log-level=3 --disable-gpu --disable-quic --no-first-run --disable-sync
    --disable-background-networking --disable-component-update "--user-data-dir=$PWD/browser"
    '--host-resolver-rules=MAP * ~NOTFOUND' "--window-size=${WINDOW:-1280,800}")
  ((EUID != 0)) || options+=(--no-sandbox)
  cat "$1" - >probed.html <<END
<pre id="seen"></pre><script>
const say = (...values) => document.getElementById('seen').append('\nseen: ' + values.join('|'));
const texts = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent);
const click = (label) => [...document.querySelectorAll('th button')]
  .find((button) => button.textContent === label).click();
const fits = () => [...document.querySelectorAll('html, .card, table, td, th')]
  .every((node) => node.scrollWidth <= node.clientWidth + 1);
$2
say('end');
</script>
END
  # The browser's sockets need a short path, and it must not load the toolchain's libraries.
  env -u TMPDIR -u LD_LIBRARY_PATH "$browser" "${options[@]}" --dump-dom "file://$PWD/probed.html" \
    2>err | sed -n 's/^seen: //p' | tee seen >out
  has seen '^end'
}

test_one_run() {
  exits 0 "$HONE" ab --once --html page.html -- "$SOURCE/tests/cli/scripted_program.sh" \
    'turns 1 pipelines 20 400 100 "\"pipelines\":[1],\"gpu_ns\":5000"
    turns 2 all_work 3 400 100 "\"gpu_ns\":5000"'
  observe page.html "
    say(fits(), ...texts('#conditions'), ...texts('#chart h2'), ...texts('#chart .quiet'));
    say(...texts('th'), ...texts('tbody tr:first-child .faster'));"
  has seen '^true\|one run, in which the sides took turns\|GPU time\|needs a run about 3 times as long$'
  has seen '\|Instructions\|GPU without\|GPU with Hone\|GPU ratio\|4× faster$'
}

test_comparison() {
  exits 0 "$HONE" ab --runs 3 --html page.html -- "$SOURCE/tests/cli/scripted_program.sh"
  lacks page.html '(src|href)=|https?:'
  observe page.html "
    say(...texts('h1'), ...texts('#skip-line'));
    const [a, b] = [...document.querySelectorAll('#later .card:first-child .fill')];
    say('bars', (b.offsetWidth / a.offsetWidth).toFixed(1), texts('.card:first-child .interval').length);
    say('later', fits(), ...texts('.launch:not([hidden])'), ...texts('tbody tr:first-child .later').slice(-3));
    say('row', ...texts('tbody tr:first-child :is(summary, td:nth-child(2))'));
    say('noise', texts('#chart .card').find((card) => card.startsWith('Creation')));
    say('first', ...texts('.name'));
    click('GPU with Hone'); say('descending', ...texts('.name'));
    click('GPU with Hone'); say('ascending', ...texts('.name'));"
  has seen 'GPU time 1.67 times faster.*\|hone_optimizer.skip_shaders = 00000000000000bb$'
  has seen '^bars\|0.6\|2$'
  has seen '^later\|true\|First launch\|Later launch\|later 400 µs\|later 100 µs\|later 4× faster$'
  has seen '^row\|vertex 0+ff, fragment 0+aa\|80%$'
  has seen '^noise\|.*no difference.*Ratio 1 to 1$'
  has seen '^first\|blur\|sky$'
  has seen '^descending\|sky\|blur$'
  has seen '^ascending\|blur\|sky$'
}

test_names_stay_text() {
  exits 0 "$HONE" report "$SOURCE/tests/cli/format_1.jsonl" --html page.html
  observe page.html "say('images', document.images.length); say(...texts('h1, .name, td .quiet'));"
  has seen '^images\|0$'
  has seen '\|&lt;/script&gt;&lt;img id=injected'
  has seen '3 pipelines, GPU time 16.0 ms, creation time 7.50 ms'
  has seen 'variant 0=24: kept, 240 µs → 40 µs a dispatch, 6× the speed'
}

test_frames_fit_a_steam_deck() {
  exits 0 "$HONE" ab --runs 2 --html page.html -- "$SOURCE/tests/cli/scripted_program.sh" \
    'present 16 16 16 $((blur / 10)) 16'
  observe page.html "
    const box = (selector) => document.querySelector(selector).getBoundingClientRect();
    say('fits', fits(), box('#frames').bottom <= 800, texts('#chart .card').length);
    say('spike', box('#plot .a').top < box('#plot .b').top, box('#plot .creation.b').width > 0);"
  has seen '^fits\|true\|true\|6$'
  has seen '^spike\|true\|true$'
}

# The cheapest row is the only one that changes.
test_many_rows() {
  awk 'BEGIN {
    for (i = 0; i < 300; i++) long = long "<"
    for (run = 0; run < 4; run++) {
      start = "{\"process\":\"" run "\",\"type\":"
      print start "\"process\",\"level\":\"" (run % 2 ? "safe" : "off") "\"}"
      for (row = 0; row < 55000; row++)
        printf "%s\"pipeline\",\"key\":\"%d\",\"driver_ns\":%d,\"stages\":[{\"name\":\"%s\"}]}\n",
          start, row, (row || run % 2 ? row + 1 : 9), (row > 54000 ? long row : "")
    }
  }' | exits 0 "$HONE" report - --html page.html
  (($(wc -c <page.html) < 2000000)) || fail "the page has $(wc -c <page.html) bytes"
  for WINDOW in 1280,800 800,1280; do
    observe page.html "
      say('folded', texts('.name').length, find('more').hidden, ...texts('#unfold'));
      find('unfold').click();
      say('rows', texts('.name').length, fits(), ...texts('#extent'));
      find('more').click(); say('more', texts('.name').length);
      find('filter').value = '<54999'; showRows(); say('found', texts('.name').length);
      find('filter').value = ''; click('Creation ratio'); click('Creation ratio');
      say('changed', texts('.name')[0]);"
    has seen '^folded\|4\|true\|Show [0-9]+ rows with little time and no clear change$'
    has seen '^rows\|50\|true\|[0-9]+ of 55000'
    has seen '^more\|150$'
    has seen '^found\|1$'
    has seen '^changed\|0$'
  done
}

run_tests "$@"
