# A project that uses wakelog: an installed one, with -DWAKELOG_GIT=URL a copy that it fetches, or
# with -DWAKELOG_SOURCE=FOLDER a copy that it has.
cmake_minimum_required(VERSION 3.16)
project(demo LANGUAGES C)

if(WAKELOG_GIT)
  include(FetchContent)
  FetchContent_Declare(wakelog GIT_REPOSITORY ${WAKELOG_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(wakelog)
elseif(WAKELOG_SOURCE)
  add_subdirectory(${WAKELOG_SOURCE} wakelog)
else()
  find_package(wakelog 0.1 REQUIRED)
endif()

if(WIN32)
  include_directories(windows)
endif()

add_executable(demo demo.c)
target_link_libraries(demo PRIVATE wakelog::wakelog)

add_executable(demo_static demo.c)
target_link_libraries(demo_static PRIVATE wakelog::static)

# For the script `cross`: a word on each line.
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "\n" emulator)
file(WRITE ${PROJECT_BINARY_DIR}/emulator "${emulator}")
