# shellcheck shell=bash
# Two ClickHouse shards on loopback, with their files in the current folder.
PATH=$PATH:/usr/sbin
CLUSTER_SOURCE=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
SHARD_PIDS=()

# Below the range that the kernel hands out, and in no use now.
free_port() {
    local port
    while port=$((20000 + RANDOM % 12000)); do
        grep -qs ":$(printf %04X "$port") " /proc/net/tcp /proc/net/tcp6 || break
    done
    echo "$port"
}

start_shard() {
    local shard=$1 password=$2
    mkdir -m 700 "shard$shard"
    sed -e "s/@PORT@/${SHARD_PORTS[shard]}/; s/@PASSWORD@/$password/" \
        -e "s/@PORT1@/${SHARD_PORTS[1]}/; s/@PORT2@/${SHARD_PORTS[2]}/" \
        "$CLUSTER_SOURCE/server.xml" >"shard$shard/server.xml"
    echo "<config><host>127.0.0.1</host><port>${SHARD_PORTS[shard]}</port>" \
        "<password>$password</password></config>" >"shard$shard/client.xml"
    (cd "shard$shard" && exec clickhouse-server --config-file="$PWD/server.xml") \
        >"shard$shard/console.log" 2>&1 3>&- &
    SHARD_PIDS[shard]=$!
}

# Watches the log and not the port, which another program may have taken meanwhile.
await_shard() {
    local shard=$1 deadline=$((SECONDS + 60))
    until grep -qs 'Ready for connections' "shard$shard/server.log"; do
        if ((SECONDS > deadline)) || ! kill -0 "${SHARD_PIDS[shard]}" 2>/dev/null; then
            echo "shard $shard did not start:" >&2
            tail -n 5 "shard$shard"/*.log >&2
            return 1
        fi
        sleep 0.1
    done
}

# sql SHARD ARGUMENT...: runs the client against that shard.
sql() {
    clickhouse-client --config-file="shard$1/client.xml" "${@:2}"
}

start_cluster() {
    local shard password
    password=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
    SHARD_PORTS=([1]="$(free_port)" [2]="$(free_port)")
    while ((SHARD_PORTS[1] == SHARD_PORTS[2])); do SHARD_PORTS[2]=$(free_port); done
    for shard in 1 2; do start_shard "$shard" "$password"; done
    for shard in 1 2; do
        await_shard "$shard" && sql "$shard" --multiquery <"$CLUSTER_SOURCE/schema.sql" || return
    done
}

# Their data is thrown away, so they need no time to shut down.
stop_cluster() {
    local pid
    for pid in "${SHARD_PIDS[@]}"; do
        { kill -KILL "$pid" && wait "$pid"; } 2>/dev/null || true
    done
    SHARD_PIDS=()
}

# Reads `wakelog show --json` from standard input.
load_events() {
    sql 1 --input_format_skip_unknown_fields=1 --query 'INSERT INTO events FORMAT JSONEachRow'
}
