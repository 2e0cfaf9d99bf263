set(triplet arm-linux-gnueabihf)
set(CMAKE_SYSTEM_PROCESSOR arm)
set(emulator qemu-arm)
include(${CMAKE_CURRENT_LIST_DIR}/../cross_linux.cmake)
