# shellcheck shell=bash
# strict_flags COMPILER: sets STRICT to the warnings that the header must not add to.
strict_flags() {
    STRICT=(-Werror -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wundef
        -Wcast-qual -Wredundant-decls -Wformat=2 -Wmissing-declarations -Wwrite-strings -Wvla
        -Wpointer-arith -Wswitch-default -Wnull-dereference -Wdouble-promotion -Wunused-macros)
    case $1 in
    clang*)
        # Left out: what C++11 itself offends, padding, and the use of a table that may go unused.
        STRICT+=(-Weverything -Wno-c++98-compat-pedantic -Wno-padded -Wno-used-but-marked-unused)
        ;;
    gcc)
        STRICT+=(-Wdeclaration-after-statement -Wstrict-prototypes -Wmissing-prototypes
            -Wold-style-definition -Wnested-externs -Wbad-function-cast -Wjump-misses-init
            -Wc++-compat)
        ;;&
    g++)
        STRICT+=(-Wold-style-cast -Wzero-as-null-pointer-constant -Wuseless-cast -Weffc++
            -Wextra-semi -Wsign-promo -Wconditionally-supported -Wnoexcept)
        ;;&
    *)
        STRICT+=(-Wcast-align=strict -Wduplicated-branches -Wduplicated-cond -Wlogical-op
            -Wformat-signedness -Warith-conversion -Wshift-overflow=2 -Wstrict-overflow=2)
        ;;
    esac
}
