# shellcheck shell=bash
# What the launcher and the scripts share. The caller sets $root and defines fail.

dist=${root:?}/target/dist
# A release has its libraries, and a Java runtime, beside the launcher.
[ ! -d "$root/runtime" ] || dist=$root
# shellcheck disable=SC2034
java_options=(
    --enable-native-access=ALL-UNNAMED
    # The packet path allocates nothing, so a small heap and the simplest collector do.
    -XX:+UseSerialGC -Xms16m -Xmn8m -XX:MaxRAMPercentage=50 -XX:-ShrinkHeapInSteps -XX:-UsePerfData
    # Standard output is the user's command's alone.
    -XX:+DisplayVMOutputToStderr -Xlog:disable -Xlog:all=error:stderr -Xlog:aot=off -Xlog:cds=off
    -Dpicocli.disable.closures=true "-Dpicocli.converters.excludes=java.(sql|time).*"
    "-Dmuslin.launcher=$root/muslin" "-Dmuslin.shim=$dist/lib/libmuslin.so"
    # Its manifest names the other jars.
    -cp "$dist/lib/muslin-cli.jar"
)
# shellcheck disable=SC2034
simulate_options=(
    # A large fabric's time goes into cache misses: keep its objects small, on few pages, and where they were made.
    -Xms128m -Xmn96m -XX:+UseTransparentHugePages -XX:+UseCompactObjectHeaders
    # A run is short, and compiling the packet path into a few huge methods would take much of it.
    -XX:FreqInlineSize=200
)

is_jdk_25() {
    [ -x "$1/bin/javac" ] && [ -r "$1/release" ] && [[ $(<"$1/release") == *'JAVA_VERSION="25'[.\"-]* ]]
}

# Sets $jdk.
find_jdk() {
    jdk=$root/runtime
    [ ! -d "$jdk" ] || return 0
    for jdk in "${JAVA_HOME:-}" /usr/lib/jvm/* /usr/java/* /opt/* /opt/java/* /usr/local/* \
        ~/.sdkman/candidates/java/* ~/.jdks/* ~/.local/share/mise/installs/java/* ~/.asdf/installs/java/* ~/*jdk*; do
        ! is_jdk_25 "$jdk" || return 0
    done
    jdk=$(readlink -f -- "$(command -v javac)")
    jdk=${jdk%/bin/javac}
    is_jdk_25 "$jdk" || fail "no JDK 25 found; install one (sudo apt-get install openjdk-25-jdk-headless, or Temurin 25) or set JAVA_HOME"
}

# A directory's time also shows that a file has been removed from it.
needs_build() {
    [ ! -e "$dist/built" ] || [ -n "$(cd "$root" &&
        find pom.xml muslin-*/pom.xml muslin-*/src/main shim scripts/toolchain.sh -newer "$dist/built" -print -quit)" ]
}

has_package() {
    case $1 in
        ibverbs-providers) [ -e /etc/libibverbs.d/rxe.driver ] || [ -n "${RDMAV_DRIVERS:-}" ] ;;
        ibverbs-utils) command -v ibv_rc_pingpong ;;
        perftest) command -v ib_write_bw ;;
        infiniband-diags) PATH=$PATH:/usr/sbin command -v ibstat ;;
        maven) command -v mvn ;;
        gcc) command -v "${CC:-gcc}" ;;
        libc6-dev) [ -e /usr/include/dlfcn.h ] ;;
        *) [[ $(dpkg-query -W -f '${Status}' "$1" 2>/dev/null) == *' installed' ]] ;;
    esac >/dev/null
}

# Installs those of the Debian packages that are absent. If it cannot, it fails and leaves their names in $missing.
install_packages() {
    local package absent=() as_root=() services=() status=0
    for package; do
        has_package "$package" || absent+=("$package")
    done
    # shellcheck disable=SC2034
    missing=${absent[*]}
    [ ${#absent[@]} -gt 0 ] || return 0
    command -v apt-get >/dev/null || return 1
    if [ "$EUID" -ne 0 ]; then
        command -v sudo >/dev/null || return 1
        # A password can be asked for only at a terminal.
        [ -t 2 ] || sudo -n true 2>/dev/null || return 1
        as_root=(sudo)
    fi
    echo "muslin: installing ${absent[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2
    # Some of these packages would start a subnet manager on the machine's real fabric, at once or at the next boot.
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive SYSTEMD_OFFLINE=1 \
        apt-get install -qq -y --no-install-recommends "${absent[@]}" >&2 || status=$?
    mapfile -t services < <(dpkg-query -L "${absent[@]}" 2>/dev/null | sed -n 's|^.*/systemd/system/\([^/@]*\.service\)$|\1|p')
    if [ ${#services[@]} -gt 0 ] && command -v systemctl >/dev/null; then
        "${as_root[@]}" env SYSTEMD_OFFLINE=1 systemctl disable --quiet "${services[@]}" >&2 ||
            echo "muslin: these will start at the next boot unless you disable them: ${services[*]}" >&2
    fi
    return "$status"
}

maven() {
    local quietly='-Djansi.noreset=true --sun-misc-unsafe-memory-access=allow --enable-native-access=ALL-UNNAMED'
    JAVA_HOME=$jdk MAVEN_OPTS="$quietly -XX:TieredStopAtLevel=1 ${MAVEN_OPTS:-}" \
        mvn -B -ntp -Dstyle.color=never -f "$root/pom.xml" "$@"
}
