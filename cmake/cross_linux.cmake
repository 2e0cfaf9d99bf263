# What the toolchain files for Linux share: Debian's cross compiler, and qemu-user.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_C_COMPILER ${triplet}-gcc)
set(CMAKE_CXX_COMPILER ${triplet}-g++)
set(CMAKE_CROSSCOMPILING_EMULATOR ${emulator} -L /usr/${triplet})
find_program(PKG_CONFIG_EXECUTABLE ${triplet}-pkg-config)

set(WAKELOG_COMMAND OFF CACHE BOOL "Build the command, which needs the platform's own libraries")
set(BUILD_TESTING OFF CACHE BOOL "Build the tests")
