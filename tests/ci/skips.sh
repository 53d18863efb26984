#!/usr/bin/env bash
# .ci/skips, on what the real ctest records of each way to skip.
source "$(dirname "$0")/../support/harness.sh"

test_every_kind_is_named() {
  cat >CTestTestfile.cmake <<'END'
add_test(clean echo "3 passed, 0 failed, 0 skipped\nhone: shader 12 skipped")
add_test(silent sh -c "exit 77")
add_test(whole sh -c "echo 'skipped: no driver'; exit 77")
add_test(unit echo "skipped: no mesh\n[  SKIPPED ] mesh\n[  SKIPPED ] 1 test(s)\n[  SKIPPED ] mesh")
add_test(case sh -c "seq 5000; echo 'a.comp:3: skipped wide: no tools'")
set_tests_properties(silent whole PROPERTIES SKIP_RETURN_CODE 77)
END
  exits 0 ctest --output-junit results.xml --test-output-size-passed 100000
  printf '%s\n' '# why' 'old unit: mesh: *' >patterns
  "$SOURCE/.ci/skips" old patterns <results.xml | diff - <(
    echo 'UNEXPECTED skip in old silent: no reason given'
    echo 'UNEXPECTED skip in old whole: no driver'
    echo 'skipped in old unit: mesh: no mesh'
    echo 'UNEXPECTED skip in old case: a.comp:3: skipped wide: no tools'
  )
}

test_a_name_that_two_scripts_skip_counts_twice() {
  echo 'ports: corpus: *' >patterns
  printf 'skipped: none for %s\nskipped corpus\n' windows arm | "$SOURCE/.ci/skips" ports patterns |
    diff - <(printf 'skipped in ports: corpus: none for %s\n' windows arm)
}

run_tests "$@"
