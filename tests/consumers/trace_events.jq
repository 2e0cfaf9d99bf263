# Holds a file to the rules of Perfetto's JSON importer, and outlines each thread as a line.
def need(condition; what): if condition then . else error("\(what): \(tojson)") end;

def step($event):
    need($event.ts >= .ts; "time goes back") | .ts = $event.ts
    | if $event.ph == "B" then .open += [$event.name] | .words += ["\($event.name){"]
      elif $event.ph == "E" then
          need(.open[-1] == $event.name; "an end without its begin")
          | .open |= .[:-1] | .words += [if $event.args.exit then "}?" else "}" end]
      else .words += [$event.name | split(" ")[0] | split(":")[0]] end;

.traceEvents
| map(need(.ph | IN("B", "E", "i", "M"); "unknown phase")
      | need([.pid, .tid] | all(type == "number" and . >= 0 and . < 4294967296); "bad id")
      | need(.ts | type == "number" and . >= 0; "bad time")
      | need(.name | type == "string"; "no name")
      | need(.ph != "i" or (.s | IN("t", "p", "g")); "bad scope")
      | select(.ph != "M" and (.ph != "i" or .s == "t") and .cat != "wakelog"))
| group_by(.tid) | sort_by(.[0].ts)[]
| need(map(.pid) | unique | length == 1; "a thread in two processes")
| reduce .[] as $event ({ts: 0, open: [], words: []}; step($event))
| need(.open == []; "a slice is left open")
| .words | join(" ")
