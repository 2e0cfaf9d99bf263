# The programs of the suite that every platform runs, built with the library's two-file copy.
# TWO_FILES is the folder that scripts/amalgamate has written. Optimising the library takes
# most of the time, so it is left to CMAKE_C_FLAGS.
cmake_minimum_required(VERSION 3.16)
project(platform LANGUAGES C)

set(CMAKE_C_STANDARD 11)
add_compile_options(-Wall -Wextra -Werror -Wno-psabi)
add_library(wakelog OBJECT ${TWO_FILES}/wakelog.c)
target_include_directories(wakelog INTERFACE ${TWO_FILES})

function(add_program name)
  add_executable(${name} ${ARGN})
  target_compile_options(${name} PRIVATE -O1 -g)
  target_link_libraries(${name} PRIVATE wakelog)
endfunction()

add_program(macros ../header/macros.c ../header/second.c)
add_program(formats formats.c)
add_program(steps steps.c)
if(UNIX)
  add_program(posix posix.c)
endif()

# One word on each line, for suite.bash.
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "\n" emulator)
file(WRITE ${PROJECT_BINARY_DIR}/emulator "${emulator}")
