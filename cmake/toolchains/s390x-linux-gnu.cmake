set(triplet s390x-linux-gnu)
set(CMAKE_SYSTEM_PROCESSOR s390x)
set(emulator qemu-s390x)
include(${CMAKE_CURRENT_LIST_DIR}/../cross_linux.cmake)
