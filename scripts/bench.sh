# shellcheck shell=bash
# What the benchmarks and the other long runs share.
set -euo pipefail

fail() {
    echo "muslin: $1" >&2
    exit 1
}

root=$(readlink -f -- "$(dirname -- "${BASH_SOURCE[0]}")/..")
# shellcheck source=scripts/toolchain.sh
. "$root/scripts/toolchain.sh"

# Installs the given Debian packages, and builds the product.
prepare() {
    install_packages "$@" || fail "this needs more tools; run: sudo apt-get install $missing"
    "$root/scripts/build"
}

# The same, and sets $harness to the command that runs a class of muslin-cli's tests.
prepare_harness() {
    local classes=$root/muslin-cli/target/quick
    find_jdk
    prepare util-linux ibverbs-providers "$@"
    maven -q -Dquick test-compile dependency:build-classpath -Dmdep.outputFile=target/quick/test.classpath -pl muslin-cli -am
    # shellcheck disable=SC2034
    harness=("$jdk/bin/java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC "-Dmuslin.checkout=$root"
        -cp "$classes/test-classes:$(<"$classes/test.classpath")")
}
