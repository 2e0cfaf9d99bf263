set(triplet powerpc64le-linux-gnu)
set(CMAKE_SYSTEM_PROCESSOR ppc64le)
set(emulator qemu-ppc64le)
include(${CMAKE_CURRENT_LIST_DIR}/../cross_linux.cmake)
