set(triplet riscv64-linux-gnu)
set(CMAKE_SYSTEM_PROCESSOR riscv64)
set(emulator qemu-riscv64)
include(${CMAKE_CURRENT_LIST_DIR}/../cross_linux.cmake)
