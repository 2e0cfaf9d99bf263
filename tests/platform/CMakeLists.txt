# The programs of the suite that every platform runs, built with the library's two-file copy.
# TWO_FILES is the folder that scripts/amalgamate has written. Optimising the library takes
# most of the time, so it is left to CMAKE_C_FLAGS.
cmake_minimum_required(VERSION 3.16)
project(platform LANGUAGES C)

set(CMAKE_C_STANDARD 11)
add_compile_options($<IF:$<BOOL:${MSVC}>,/W4,-Wall> -Wextra -Werror -Wno-psabi)
add_library(two_files OBJECT ${TWO_FILES}/wakelog.c)
target_include_directories(two_files INTERFACE ${TWO_FILES})

function(add_program name)
  add_executable(${name} ${ARGN})
  target_compile_options(${name} PRIVATE -O1 $<$<NOT:$<BOOL:${MSVC}>>:-g>)
  target_link_libraries(${name} PRIVATE two_files)
endfunction()

add_program(macros ../header/macros.c ../header/second.c)
add_program(formats formats.c)
add_program(steps steps.c)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL i686) # one CPU of 32 bits is enough
  enable_language(CXX)
  set(CMAKE_CXX_STANDARD 17)
  add_program(braces ../braces/kinds.cc)
endif()
if(UNIX)
  add_program(posix posix.c)
else()
  add_subdirectory(windows)
endif()

# One word on each line, for suite.bash.
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "\n" emulator)
file(WRITE ${PROJECT_BINARY_DIR}/emulator "${emulator}")
