#!/usr/bin/env bash
# Runs a command beside a private one-node Slurm, for the tests of `warpsim sweep --slurm`:
#
#   tools/slurm.sh mvn verify
#
# The cluster listens on loopback only, keeps all its state in a temporary folder, and is gone when
# the command ends. It needs Debian's slurmctld, slurmd, slurm-client, munge and iproute2.
set -euo pipefail
PATH=$PATH:/usr/sbin

fail() {
  echo "slurm.sh: $*" >&2
  exit 2
}

[ $# -gt 0 ] || fail "usage: tools/slurm.sh COMMAND [ARGUMENT...]"
for program in munged mungekey slurmctld slurmd sbatch ss; do
  command -v "$program" >/dev/null ||
    fail "$program is missing; install slurmctld slurmd slurm-client munge iproute2"
done

# Told not to listen on every interface, the daemons listen on the address of the host's name.
node=$(hostname -s)
addresses=$(getent ahostsv4 "$(hostname)" | cut -d' ' -f1) || fail "cannot resolve $(hostname)"
if grep -qv '^127\.' <<<"$addresses"; then
  fail "$(hostname) resolves to an address that is not loopback, where Slurm would then listen"
fi

state=$(mktemp -d)
chmod 755 "$state" # munged insists that every user can reach its socket.
export SLURM_CONF=$state/slurm.conf
daemons=()

stop() {
  if [ -n "${WARPSIM_TEST_SLURM:-}" ]; then
    scancel --user="$(id -un)" || true
    await no_jobs || true
  fi
  for daemon in "${daemons[@]}"; do
    kill "$daemon" 2>/dev/null || true
    wait "$daemon" || true
  done
  rm -rf "$state"
}

# Tries a command for up to 30 seconds.
await() {
  for _ in $(seq 150); do
    "$@" 2>/dev/null && return
    sleep 0.2
  done
  return 1
}

no_jobs() { [ -z "$(squeue --noheader)" ]; }
node_is_idle() { [ "$(sinfo --noheader --partition=main --format=%t)" = idle ]; }

free_port() {
  local port
  while port=$((20000 + RANDOM % 5000 * 2 + $1)) && [ -n "$(ss -Htan "sport = :$port")" ]; do :; done
  echo "$port"
}

# The newest daemon goes first, so that munged outlives the two that need it.
start() {
  "$@" >>"$state/daemons.log" 2>&1 &
  daemons=("$!" "${daemons[@]}")
}

unset WARPSIM_TEST_SLURM
trap stop EXIT
trap 'exit 130' INT TERM

# The tests need a second partition to choose, and an array limit that a small sweep exceeds.
cat >"$SLURM_CONF" <<EOF
ClusterName=warpsim-test
SlurmctldHost=$node(127.0.0.1)
SlurmctldPort=$(free_port 0)
SlurmdPort=$(free_port 1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthType=auth/munge
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
MaxArraySize=3
NodeName=$node NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=$node Default=YES
PartitionName=other Nodes=$node
EOF
mkdir "$state/controller" "$state/node"
mungekey --create --keyfile="$state/munge.key"

start munged --foreground --socket="$state/munge.socket" --key-file="$state/munge.key" \
  --pid-file="$state/munged.pid" --seed-file="$state/munged.seed"
await test -S "$state/munge.socket" || fail "munged did not start: $(cat "$state/daemons.log")"
start slurmctld -D
start slurmd -D -N "$node"
await node_is_idle || fail "Slurm did not start: $(cat "$state/daemons.log")"

for daemon in "${daemons[@]}"; do
  exposed=$(ss -Hltnp | awk -v owner="pid=$daemon," 'index($0, owner) && $4 !~ /^127\./')
  [ -z "$exposed" ] || fail "a daemon listens beyond loopback: $exposed"
done

export WARPSIM_TEST_SLURM=1
"$@"
