#!/usr/bin/env bash
# Builds and runs the JMH benchmarks, with the bytes that each allocates. Arguments go to JMH:
#   tools/bench.sh                 all of them
#   tools/bench.sh Launch -p threads=1,2 -p mode=timing
set -euo pipefail
cd "$(dirname "$0")/.."
mvn -B -q -Dquick -pl sim-bench -am package
built=sim-bench/target/quick
exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" -cp "$built/classes:$(cat "$built/class-path.txt")" org.openjdk.jmh.Main -prof gc "$@"
