-- A column for each key of `wakelog show --json`, but for `time` and `args`.
CREATE TABLE shard_events (
    kind String, ns UInt64, host String, pid UInt32, tid UInt32,
    level String, detail UInt8, module String, file String, line UInt32, func String,
    format String, msg String, count UInt64, signal UInt8
) ENGINE = MergeTree ORDER BY (host, ns);

CREATE TABLE events AS shard_events ENGINE = Distributed(pair, default, shard_events, rand());
