#!/usr/bin/env bats
# Files as they travel: compressed, in tar files and folders, and through pipes.
load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    compile app -x c - <<'C'
#include <wakelog.h>
int main(int count, char **words) { WAKE_INFO("hello %s", words[count - 1]); }
C
    local name
    for name in one two; do
        WAKELOG_SIZE=1M WAKELOG_DIR=$PWD/$name ./app $name
        mv $name/*.wake $name.wake
    done
    WAKELOG_DIR=$PWD/one wakelog record -o run.wakez -- ./app three
    echo '6,0,1,-;hello four' >kernel.log
    wakelog list ./app >listing
}

setup() {
    setup_sandbox
    cp "$BATS_FILE_TMPDIR"/{app,one.wake,two.wake,run.wakez,kernel.log,listing} .
}

greetings() { wakelog show --bare "$@" 2>/dev/null | sed -n 's/^hello //p' | paste -sd' '; }

@test "every kind of file reads the same under every compression, also from a pipe" {
    local file packer command
    for file in one.wake run.wakez kernel.log listing app; do
        [[ $file == *.* ]] && command=show || command=list
        wakelog "$command" ./$file >expected
        for packer in 'gzip -1' bzip2 'xz -0 -T2' 'lzma -0' lz4 'lz4 -l' 'zstd --long' pzstd cat; do
            $packer -c <$file >packed 2>/dev/null || $packer <$file >packed
            wakelog "$command" ./packed | cmp - expected
            wakelog "$command" - < <(cat packed) | cmp - expected
        done
    done
}

@test "a tar file means its recordings, else its logs, else its executables" {
    gzip two.wake
    echo notes >README
    tar -cJf all.tar.xz README app kernel.log one.wake two.wake.gz run.wakez
    [ "$(greetings ./all.tar.xz)" = 'one two three' ]
    python3 -m zipfile -c all.zip README one.wake two.wake.gz
    [ "$(greetings - < <(cat all.zip))" = 'one two' ]
    tar -cSf logs.tar app kernel.log README
    [ "$(greetings ./logs.tar)" = four ]
    tar -cf programs.tar README app
    wakelog list ./programs.tar | cmp - listing
    tar -czf nothing.tgz README
    run -2 wakelog show ./nothing.tgz
    [[ $output == *'is packed, but holds no trace'* ]]
}

@test "a folder's packed recordings count, and its logs only if it has none" {
    mkdir -p all/deep logs
    cp one.wake kernel.log app all
    xz -0 <run.wakez >all/deep/run.wakez.xz
    echo notes | gzip >all/notes.gz
    [ "$(greetings ./all)" = 'one three' ]
    gzip <kernel.log >logs/kernel.log.1.gz
    cp app logs
    [ "$(greetings ./logs)" = four ]
    rm logs/kernel.log.1.gz
    tar czf logs/bundle.tgz app kernel.log
    [ "$(greetings ./logs)" = four ]
}

@test "exact copies in a folder or a tar file are read once" {
    mkdir all logs
    cp one.wake run.wakez two.wake all
    cp --sparse=never two.wake all/again.wake
    gzip -k all/one.wake all/run.wakez
    [ "$(greetings ./all)" = 'one two three' ]
    [ "$(tar -c all | greetings -)" = 'one two three' ]
    { seq 1000 | sed 's/.*/6,&,&,-;same/' && echo '6,1001,1001,-;hello a'; } >logs/a
    sed '$s/a$/b/' logs/a >logs/b
    gzip -k logs/b
    [ "$(greetings ./logs)" = 'a b' ]
}

@test "a broken file in a folder or a tar file hides no other" {
    local file target
    seq 1000 | gzip | head -c 300 >cut.gz
    for file in one.wake kernel.log; do
        mkdir $file.d && cp cut.gz $file $file.d
        tar -czf $file.tgz cut.gz $file
        for target in $file.d $file.tgz; do
            run -3 --separate-stderr wakelog show --bare "./$target"
            [[ $output == hello* && $stderr == *cut.gz*'cannot be unpacked'* ]]
        done
    done
}

@test "a folder with nothing to read is pointed out beside other targets" {
    mkdir empty all
    cp one.wake kernel.log all
    run -1 wakelog show one.wake ./empty
    [[ $output == *'empty: a folder with no trace'* ]]
    [ "$(greetings all/one.wake ./all)" = one ]
}

@test "rules may be piped, and why does not tell you to run a pipe" {
    run -0 wakelog set --dry-run ./app - <<<'func main +p'
    [[ $output == *'=pr "hello'* ]]
    run -0 wakelog why - 'func main' < <(cat app)
    [[ $output == *"+p' PROGRAM"* ]]
}

@test "a pipe may hold several traces, and endless bytes after one are left unread" {
    [ "$(cat two.wake one.wake | greetings -)" = 'one two' ]
    [ "$(cat one.wake /dev/urandom | greetings -)" = one ]
    run -2 wakelog show - < <(cat run.wakez /dev/zero)
    [[ $output == *'begins as an archive'*'MiB of zeros'* ]]
}

@test "a file that is cut short gives what is left, and says so" {
    seq 30000 | sed 's/.*/6,&,&,-;hello &/' | gzip | head -c -20 >cut.gz
    run -3 --separate-stderr wakelog show --bare ./cut.gz
    [[ ${lines[20000]} == 'hello 20001' && $stderr == *'cannot be read to its end'* ]]
    gzip <one.wake | head -c 40 >stub.gz
    run -2 wakelog show ./stub.gz
    [[ $output == *'cannot be unpacked'* ]]
    gzip <one.wake | xz -0 | gzip | xz -0 >nest
    for _ in 1 2 3 4; do tar -cf outer nest && mv outer nest; done
    run -2 wakelog show ./nest
    [[ $output == *'packed more than 4 times'* ]]
}

@test "a wrong checksum of gzip is damage, also around a tar file" {
    local file
    tar -cf log.tar -b 400 kernel.log
    for file in kernel.log log.tar; do
        { gzip <$file | head -c -8 && printf 'CRC!' && gzip <$file | tail -c 4; } >bad.gz
        run -3 --separate-stderr wakelog show --bare ./bad.gz
        [[ $output == 'hello four' && $stderr == *'incorrect data check'* ]]
    done
}

@test "gzip and zstd may have several parts, and zstd its largest window" {
    local packer
    for packer in gzip 'zstd --long=31'; do
        { $packer <one.wake && $packer </dev/null && $packer <two.wake; } >packed
        [ "$(greetings ./packed)" = 'one two' ]
        run -0 wakelog show ./packed
        head -c -3 packed >short
        run -3 wakelog show ./short
    done
    { gzip <kernel.log && head -c 512 /dev/zero; } >padded
    run -0 wakelog show ./padded
}

@test "a copy leaves half of the temporary folder free" {
    unshare -rm true || skip "needs a mount namespace"
    mkdir small
    run -2 unshare -rm sh -c 'mount -t tmpfs -o size=8M none small &&
        yes "6,0,1,-;again" | TMPDIR=small wakelog show -'
    [[ $output == *'over half of the free space'*TMPDIR* ]]
}

@test "a kernel log is followed through a pipe, and ends with it" {
    mkfifo pipe
    start sh -c 'exec wakelog show --bare -f - <pipe >shown 2>notes'
    exec 7>pipe
    printf '6,0,1,-;first\n6,1,2,-;sec' >&7
    eventually grep -x first shown
    printf 'ond\n' >&7
    eventually grep -x second shown
    exec 7>&-
    wait "$PID"
    [ "$(paste -sd' ' shown)" = 'first second' ]
    [ "$(grep -c 'no clock marker.*start of 1970' notes)" = 1 ]
}

@test "a named pipe that is followed may find its writer late" {
    mkfifo pipe
    start sh -c 'exec wakelog show --bare -f ./pipe >shown'
    sleep 2.2
    timeout 30 cp kernel.log pipe
    wait "$PID"
    [ "$(cat shown)" = 'hello four' ]
}

@test "input that is not read is pointed out, and a script's own input is left alone" {
    ./app local
    run -0 --separate-stderr sh -c 'cat one.wake | wakelog show --bare'
    [[ $output == 'hello local'* && $stderr == *'not standard input'* ]]
    run -0 --separate-stderr wakelog show <one.wake
    [[ $stderr == *'not standard input'* ]]
    run -0 --separate-stderr sh -c 'wakelog show >/dev/null; cat' <<<'for the script'
    [[ $output == 'for the script' && -z $stderr ]]
}
