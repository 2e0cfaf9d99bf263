# What the toolchain files for Linux share: Debian's cross compiler, and qemu-user.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_C_COMPILER ${triplet}-gcc)
set(CMAKE_CXX_COMPILER ${triplet}-g++)
# Without the path, an i386 loader may take the other build of libc that is in /lib32.
set(CMAKE_CROSSCOMPILING_EMULATOR ${emulator} -L /usr/${triplet} -E LD_LIBRARY_PATH=/usr/${triplet}/lib)
find_program(PKG_CONFIG_EXECUTABLE ${triplet}-pkg-config)

set(WAKELOG_COMMAND OFF CACHE BOOL "Build the command, which needs the platform's own libraries")
set(BUILD_TESTING OFF CACHE BOOL "Build the tests")
