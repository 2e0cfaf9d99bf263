"""Parses OTLP/JSON lines against the official schema, and prints each log record as plain JSON."""
import json
import sys

from google.protobuf import json_format
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest


def plain(value):
    kind = value.WhichOneof("value")
    if kind == "array_value":
        return [plain(item) for item in value.array_value.values]
    return getattr(value, kind) if kind else None


for line in sys.stdin.buffer:
    request = json_format.Parse(line.decode("utf-8"), ExportLogsServiceRequest())
    for logs in request.resource_logs:
        for record in (record for scope in logs.scope_logs for record in scope.log_records):
            pairs = [*logs.resource.attributes, *record.attributes]
            fields = {pair.key: plain(pair.value) for pair in pairs}
            # As text, since jq would round them.
            fields["wakelog.args"] = json.dumps(fields.get("wakelog.args"))
            fields["ns"] = str(record.time_unix_nano)
            fields.update(body=plain(record.body), severity=record.severity_number)
            print(json.dumps(fields))
