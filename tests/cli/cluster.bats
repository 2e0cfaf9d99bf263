#!/usr/bin/env bats
load helpers
load metronome

PATH=$PATH:/usr/sbin

@test "the cluster example has every record in its two shards, and finds the missing requests" {
    need clickhouse-server clickhouse-client
    need_namespaces
    WAKELOG_BUILD=$BUILD CLUSTER_FORMAT=TSVRaw run -0 "$ROOT/examples/cluster/run" 9000
    read -r _ _ _ first _ <<<"${lines[0]}"
    read -r _ _ _ second _ <<<"${lines[1]}"
    ((first > 0 && second > 0 && first + second == 9000 + 3000 + 2001 + 3000))
    [ "$(printf '%s\n' "${lines[@]:2}" | tr '\t' ' ')" = 'Records by host:
gateway 9000 0
store1 3000 0
store2 2001 0
store3 3000 0
Requests that were sent but never stored:
store2 1000 6001 compacting "segment 7" to make room' ]
}
