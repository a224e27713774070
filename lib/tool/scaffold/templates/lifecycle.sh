#!/bin/sh
# Takes the example through create, update, drift, import and destroy under a real Terraform.
# Usage: lifecycle.sh PROVIDER_EXECUTABLE. TERRAFORM names the program to use.
set -eu

if ! terraform=$(command -v "${TERRAFORM:-terraform}" || command -v "${TERRAFORM:-tofu}"); then
    echo "skipped: neither terraform nor tofu is on PATH"
    exit 77
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/bin"
ln -s "$(realpath "$1")" "$work/bin/"
cp "$(dirname "$0")/../examples/main.tf" "$work"
cd "$work"

cat >cli.tfrc <<CONFIG
provider_installation {
  dev_overrides {
    "@ADDRESS@" = "$work/bin"
  }
}
CONFIG
export TF_CLI_CONFIG_FILE="$work/cli.tfrc" TF_INPUT=0 CHECKPOINT_DISABLE=1

expect_content() {
    [ "$(cat hello.txt)" = "$1" ] || { echo "hello.txt does not hold \"$1\""; exit 1; }
}

"$terraform" apply -auto-approve -var greeting=Hi
expect_content "Hi, world"

"$terraform" apply -auto-approve
expect_content "Hello, world"

echo "changed by someone else" >hello.txt
"$terraform" apply -auto-approve
expect_content "Hello, world"

"$terraform" state rm @TYPE@_file.hello
"$terraform" import @TYPE@_file.hello hello.txt
"$terraform" plan -detailed-exitcode

"$terraform" destroy -auto-approve
[ ! -e hello.txt ] || { echo "destroy left hello.txt"; exit 1; }
