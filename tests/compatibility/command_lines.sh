# Command lines written for release 0.2.0: every command and option, and each exit status.
# shellcheck shell=bash

# try ARGUMENT...: prints the status, the line, and the files that it made, but for variants.
try() {
  local status=0
  mkdir made
  (cd made && "$HONE" "$@" <../shader.spv >../out 2>../err) || status=$?
  echo "$status: hone $* ->" \
    "$(find made -type f ! -name '*-*.out.spv' -printf '%P\n' | LC_ALL=C sort | xargs)"
  rm -r made
}

# In a folder with shader.spv, profile.jsonl, and the Vulkan program as ./program.
try_command_lines() {
  local program=(../program ../shader.spv)
  mkdir -p folder/below empty
  cp shader.spv folder/below
  try --version
  try --help
  try help opt
  try nonsense
  try passes
  try opt ../shader.spv -o out.spv
  try opt --stats --level=fast --passes +replicate,-inline ../shader.spv --output out/
  try opt ../shader.spv -o out.spv --spec 0=true --spec 1=-7 --spec 2=0x10 --spec 7=0.25
  try opt ../shader.spv -o out.spv --specialize --entry main --push 4=9
  try opt - -o -
  try opt ../folder -o out
  try opt ../profile.jsonl -o out.spv
  try opt ../shader.spv -o out.spv --level max
  try run -- "${program[@]}"
  try run sh -c 'exit 7'
  try run --level fast --passes -unroll --specialize=false --adaptive --log shaders \
    --log-file log.txt --dump-dir dumps --replace-dir ../empty --skip-apps a,b \
    --skip-shaders 0123456789abcdef --profile p.jsonl -- "${program[@]}"
  try run --specialize false --log_file=log.txt --log=summary -- "${program[@]}"
  try doctor --level off
  try ab --runs 1 --seconds 100 --cache warm --program-cache --compare ../shader.spv \
    --json r.json --html r.html --profile p.jsonl -- "${program[@]}"
  try ab --runs 1 --cache cold -- true
  try report ../profile.jsonl --json r.json --html r.html
  try report ../shader.spv
  try bisect --seconds 100 --save found -- sh -c \
    '../program ../shader.spv; [ "$VK_HONE_OPTIMIZER_LEVEL" = off ] || [ -n "$VK_HONE_OPTIMIZER_SKIP_SHADERS" ]'
  try bisect -- true
}

# What `hone doctor` makes of a settings file, or of variables.
settings_seen() {
  "$HONE" doctor | sed -nE 's/ +/ /g; /^ [a-z_]+ .*\((settings file|environment)\)$|^Warning/p' |
    sed "s#$PWD#.#"
}
