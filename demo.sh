#!/usr/bin/env bash
# Builds the project, and runs the GCP example against the local control plane.
set -euo pipefail

usage() {
    cat <<'END'
usage: ./demo.sh

Installs what building needs, builds into build/demo, starts the local control plane, and takes a
copy of examples/gcp through apply, change and destroy. On the way, a plan that has gone out of date
is refused, and a ceiling stops one that asks for too much access. Then it compares two versions of
the config. Nothing is sent beyond this machine.

  STACK_PREFIX  an existing install to use in place of building
  STACK_TOOLS   where ./setup.sh puts Terraform; .tools by default
END
}

case ${1:-} in
'') ;;
-h | --help) usage && exit ;;
*) usage >&2 && exit 2 ;;
esac

root=$(cd "$(dirname "$0")" && pwd)
prefix=${STACK_PREFIX:-$root/build/demo/prefix}
STACK_TOOLS=${STACK_TOOLS:-$root/.tools}
[[ $prefix == /* ]] || prefix=$PWD/$prefix
[[ $STACK_TOOLS == /* ]] || STACK_TOOLS=$PWD/$STACK_TOOLS
export STACK_TOOLS
install_id=inl-gcp
work=$(mktemp -d)
server=

clean_up() {
    if [ -n "$server" ] && kill "$server" 2>/dev/null; then
        wait "$server" || true
    fi
    rm -rf "$work"
}
trap clean_up EXIT

step() {
    printf '\n== %s\n' "$*"
}

fail() {
    echo "demo.sh: $*" >&2
    exit 1
}

# Shows a command's output only if it fails.
quietly() {
    "$@" >"$work/output" 2>&1 || {
        cat "$work/output" >&2
        fail "this failed: $*"
    }
}

build() {
    local folder=$root/build/demo
    "$root/setup.sh" build
    step "Building into $folder"
    [ -f "$folder/build.ninja" ] ||
        quietly meson setup "$folder" "$root" --prefix "$prefix" -Dtests=disabled \
            -Dsdk=enabled -Dstackctl=enabled
    quietly meson install -C "$folder"
}

stackctl() {
    "$prefix/bin/stackctl" "$@"
}

start_control_plane() {
    # The user's own settings would point the demo at their control plane, or their backend.
    unset "${!NUON_@}" "${!TF_@}"
    export NUON_API_TOKEN=demo-$RANDOM$RANDOM$RANDOM STACKCTL_DATABASE=$work/reports.db

    mkdir "$work/configs"
    cp "$root"/examples/configs/*.json "$work/configs"
    mkfifo "$work/url"
    "$prefix/bin/stackctl" serve --configs "$work/configs" --require-account \
        --listen 127.0.0.1:0 >"$work/url" 2>"$work/server.log" &
    server=$!
    read -r -t 60 NUON_API_URL <"$work/url" ||
        fail "the control plane did not start: $(cat "$work/server.log")"
    export NUON_API_URL
    step "The local control plane is at $NUON_API_URL"
}

# run_terraform HEADING COMMAND ARGUMENT...
run_terraform() {
    step "$1"
    quietly "$terraform" -chdir="$work/gcp" "${@:2}" -auto-approve -input=false -no-color \
        -var "install_id=$install_id"
    grep -E ': (Read|Creation|Modifications|Destruction) complete|complete! ' "$work/output"
}

# edit_config OLD NEW: plays someone who changes the install in the vendor's dashboard.
edit_config() {
    local config
    config=$(<"$work/configs/gcp.json")
    printf '%s\n' "${config//"$1"/$2}" >"$work/configs/gcp.json"
}

show_domain() {
    stackctl config --install-id "$install_id" --format pairs 2>"$work/errors" |
        grep -F install_inputs.domain || fail "cannot read the input: $(cat "$work/errors")"
}

show_stale_plan() {
    step "Save a plan that changes the network's name"
    quietly "$terraform" -chdir="$work/gcp" plan -out=saved.tfplan -input=false -no-color \
        -var "install_id=$install_id" -var network_name=renamed
    grep '^Plan: ' "$work/output"

    step "Meanwhile, someone changes an input on the control plane"
    edit_config gcp.app.example new.app.example
    show_domain

    step "The saved plan would put the input back, so its report is refused"
    if "$terraform" -chdir="$work/gcp" apply -input=false -no-color saved.tfplan \
        >"$work/output" 2>"$work/errors"; then
        fail "the saved plan was applied, though it is out of date"
    fi
    cat "$work/errors"
    grep -q 'phone home failed' "$work/errors" || fail "the saved plan failed for another reason"

    step "The input has kept its new value"
    show_domain
}

# show_ceiling COMMAND...: the command must fail once the vendor asks for too much.
show_ceiling() {
    step "The vendor asks for roles/owner, and the customer's ceiling stops it"
    edit_config roles/container.admin roles/owner
    if "$@" >"$work/output" 2>&1; then fail "the ceiling let roles/owner pass"; fi
    grep -A 30 -E 'Error: |^gcp.provision' "$work/output" || true
    grep -q 'Over the ceiling: 1' "$work/output" || fail "it failed for another reason"
    edit_config roles/owner roles/container.admin
}

show_with_terraform() {
    mkdir "$work/gcp"
    cp "$root"/examples/gcp/*.tf "$work/gcp"
    ln -s "$prefix/bin" "$work/bin"
    printf 'provider_installation {\n  dev_overrides {\n    "nuonco/stack" = "%s"\n  }\n}\n' \
        "$work/bin" >"$work/cli.tfrc"
    export TF_CLI_CONFIG_FILE=$work/cli.tfrc TF_IN_AUTOMATION=1 CHECKPOINT_DISABLE=1

    run_terraform "Apply, with $terraform" apply
    step "The config that it read"
    "$terraform" -chdir="$work/gcp" output -no-color config
    show_stale_plan
    run_terraform "Plan and apply again" apply -var network_name=renamed
    show_domain
    NUON_ACCESS_CEILING_FILE=$root/examples/ceiling.json show_ceiling "$terraform" \
        -chdir="$work/gcp" plan -input=false -no-color -var "install_id=$install_id"
    run_terraform "Destroy" destroy -var network_name=renamed
}

show_with_stackctl() {
    local report=(--install-id "$install_id" --phone-home-type gcp --payload)
    local project='"project_id":"example-project"'
    step "The config, read by stackctl"
    stackctl config --install-id "$install_id" --format pairs
    show_ceiling stackctl access --install-id "$install_id" --ceiling "$root/examples/ceiling.json"
    step "Reporting with stackctl"
    stackctl phone-home create "${report[@]}" "{$project,\"network_name\":\"main\"}"
    stackctl phone-home update "${report[@]}" "{$project,\"network_name\":\"renamed\"}"
    stackctl phone-home delete "${report[@]}" '{}'
}

show_diff() {
    step "What the next version of the config asks for"
    stackctl diff "$root/examples/configs/gcp.json" "$root/examples/configs/next/gcp.json"
}

show_reports() {
    step "The reports that the control plane received"
    stackctl reports --expect Create,Update,Delete
    step "The outputs that it holds, but for the inputs, of which one is sensitive"
    stackctl reports --format outputs | grep -vF install_inputs
}

[ -n "${STACK_PREFIX:-}" ] || build
for program in stackctl terraform-provider-stack; do
    [ -x "$prefix/bin/$program" ] ||
        fail "there is no $prefix/bin/$program. Unset STACK_PREFIX to build it."
done
"$root/setup.sh" terraform || true
terraform=$(PATH=$PATH:$STACK_TOOLS/env/bin type -P terraform tofu | head -n 1) || true

start_control_plane
if [ -n "$terraform" ]; then show_with_terraform; else show_with_stackctl; fi
show_reports
show_diff

printf '\nThe programs are in %s\n' "$prefix/bin"
[ -n "$terraform" ] || cat <<'END'
Neither terraform nor tofu was found, so stackctl stood in for the provider. To see the provider at
work, install Terraform, OpenTofu or micromamba, and run ./demo.sh again.
END
