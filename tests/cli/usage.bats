#!/usr/bin/env bats
# What all commands share: help, bad usage, failed output, man pages and completion.
load helpers

commands() {
    wakelog --help | sed -n '/^Commands:/,/^$/s/^  \([a-z][a-z]*\) .*/\1/p'
}

options_of() {
    wakelog "$1" --help | sed -nE '/^Options:/,/^$/s/^  (-., |    )(--[a-z-]+).*/\2/p'
}

# complete_in_bash WORD...: what bash offers for the last word.
complete_in_bash() {
    local COMP_WORDS=(wakelog "$@") COMP_CWORD=$#
    eval "$(wakelog completion bash)"
    _wakelog wakelog "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}

@test "--version names the project's version" {
    run -0 wakelog --version
    [ "$output" = "wakelog $("$ROOT/scripts/version")" ]
}

@test "with no command the overview goes to stderr" {
    run -2 --separate-stderr wakelog
    [ "$output" = "" ]
    # shellcheck disable=SC2154 # run sets it
    [ "$stderr" = "$(wakelog help)" ]
}

@test "every command has help, by either spelling" {
    [[ $(commands) == *show* ]]
    for command in $(commands); do
        run -0 wakelog "$command" --help
        [[ ${lines[0]} == "Usage: wakelog $command"* ]]
        [ "$output" = "$(wakelog help "$command")" ]
    done
}

@test "a mistyped command or option is named, with a suggestion" {
    run -2 wakelog shwo
    [ "$output" = "wakelog: unknown command 'shwo'; did you mean 'show'?" ]
    run -2 wakelog show --jsno
    [ "${lines[0]}" = "wakelog: unknown option '--jsno'; did you mean '--json'?" ]
    run -2 wakelog $'\e[2J'
    [[ $output == "wakelog: unknown command '\\x1b[2J'"* ]]
}

@test "a link named logset is that command" {
    run -0 logset --help
    [ "$output" = "$(wakelog logset --help)" ]
}

@test "a full disk under standard output is reported" {
    run -2 bash -c 'wakelog --help >/dev/full'
    [ "$output" = "wakelog: cannot write to standard output: No space left on device" ]
}

@test "a closed pipe is not reported, even where SIGPIPE is ignored" {
    mkfifo pipe
    run -0 bash -c 'trap "" PIPE; exec 4<>pipe >pipe 4<&-; wakelog --help'
    [ "$output" = "" ]
}

@test "each command's man page has all its options" {
    [ -e "$BUILD/manuals/wakelog.1" ] || skip "this build has no man pages"
    need man
    for command in $(commands); do
        run -0 --separate-stderr env LC_ALL=C man --warnings -l "$BUILD/manuals/wakelog-$command.1"
        [[ $stderr != *warning:\ macro* ]]
        for option in $(options_of "$command"); do
            [[ $output == *"$option"* ]]
        done
    done
}

@test "bash completes commands, options, choices and targets" {
    [ "$(complete_in_bash sho)" = show ]
    [ "$(complete_in_bash show --ba)" = --bare ]
    [ "$(complete_in_bash export --to p)" = perfetto ]
    [ "$(complete_in_bash export --to = j)" = journal ]
    [ "$(complete_in_bash completion z)" = zsh ]

    mkdir elsewhere
    compile elsewhere/watcher "$ROOT/examples/demo/demo.c"
    start elsewhere/watcher
    eventually wakelog list "$PID"
    touch watched.wakez
    [ "$(complete_in_bash show wat)" = "watcher watched.wakez" ]
    [ "$(complete_in_bash set "$PID")" = "$PID" ]
}

@test "zsh completes commands, options and choices" {
    need zsh
    wakelog completion zsh >_wakelog
    run -0 timeout 60 zsh -f <<'SCRIPT'
        zmodload zsh/zpty
        zpty shell zsh -f -i
        zpty -w shell 'fpath=($PWD $fpath); autoload compinit; compinit -uD'
        zpty -w shell 'wakelog() { print -r -- "$*" >>typed }'
        zpty -w shell $'wakelog expo\t--to pe\t'
        zpty -w shell $'wakelog show --ba\t'
        zpty -w shell $'wakelog completion z\t'
        zpty -w shell exit
        zpty -r shell >/dev/null
        cat typed
SCRIPT
    [ "$output" = $'export --to perfetto\nshow --bare\ncompletion zsh' ]
}
