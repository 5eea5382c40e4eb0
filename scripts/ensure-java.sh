#!/bin/sh
# Succeeds if Spark will find Java 17 or later. As root on Debian or Ubuntu, installs it if need be.

java_is_recent() {
    version=$("${JAVA_HOME:+$JAVA_HOME/bin/}java" -version 2>&1 | sed -n 's/.* version "\([0-9]*\).*/\1/p')
    [ "${version:-0}" -ge 17 ]
}

java_is_recent && exit 0
if [ -z "$JAVA_HOME" ] && [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    apt-get update -qq && {
        apt-get install -y -qq openjdk-17-jre-headless || apt-get install -y -qq default-jre-headless
    }
    java_is_recent && exit 0
fi
echo "Spark needs Java 17 or later: install it, and put it on the PATH or point JAVA_HOME at it." >&2
exit 1
