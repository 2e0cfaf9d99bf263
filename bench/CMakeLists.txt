# bench/run configures this, and builds the targets that the chosen figures need.
cmake_minimum_required(VERSION 3.16...3.25)
project(wakelog_bench LANGUAGES C CXX)

set(WAKELOG_COMMAND ON CACHE BOOL "")
add_subdirectory(.. wakelog)

set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 17)
add_compile_options(-Wall -Wextra)
add_compile_definitions(_GNU_SOURCE)
include_directories(probe)

add_executable(count tools/count.c)
add_executable(stopwatch tools/stopwatch.c)
add_library(probe OBJECT probe/probe.c probe/cores.c probe/floor.c probe/instructions.c
                         probe/timing.c)
target_link_libraries(probe PUBLIC pthread rt)

foreach(name crowd growth)
  add_executable(${name} programs/${name}.c)
  target_link_libraries(${name} PRIVATE wakelog::wakelog pthread)
endforeach()

function(add_probe name source)
  add_executable(probe_${name} loggers/${source})
  target_link_libraries(probe_${name} PRIVATE probe ${ARGN})
  file(APPEND ${PROJECT_BINARY_DIR}/probes.txt "${name}\n")
endfunction()

file(WRITE ${PROJECT_BINARY_DIR}/probes.txt "")
add_probe(wakelog wakelog.c wakelog::wakelog)
add_probe(braces braces.cpp wakelog::wakelog)
add_probe(vlog wakelog.c wakelog::wakelog)
target_compile_definitions(probe_vlog PRIVATE THROUGH_CALLBACK)
add_probe(fprintf fprintf.c)
add_probe(fflush fprintf.c)
target_compile_definitions(probe_fflush PRIVATE FLUSH_EACH)

find_package(quill QUIET HINTS ${PROJECT_BINARY_DIR}/peers)
if(quill_FOUND)
  add_probe(quill quill.cpp quill::quill)
endif()

find_package(spdlog QUIET)
if(spdlog_FOUND)
  add_probe(spdlog spdlog.cpp spdlog::spdlog)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(LTTNG QUIET IMPORTED_TARGET lttng-ust>=2.13)
if(LTTNG_FOUND)
  add_probe(lttng lttng.c PkgConfig::LTTNG)
  target_include_directories(probe_lttng PRIVATE loggers)
endif()

file(WRITE ${PROJECT_BINARY_DIR}/versions.txt
     "quill ${quill_VERSION}\nspdlog ${spdlog_VERSION}\nlttng ${LTTNG_VERSION}\n")
