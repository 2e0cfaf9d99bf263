# How all of wakelog's own code is found and compiled.
set(CMAKE_C_STANDARD 11)
set(generated ${PROJECT_BINARY_DIR}/generated)

if(MSVC) # to clang-cl, -Wall is -Weverything
  add_compile_options(/W4 -D_CRT_SECURE_NO_WARNINGS)
else()
  add_compile_options(-Wall)
endif()
add_compile_options(-Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2
                    -Wstrict-prototypes -Wmissing-prototypes)
# clang objects to returning an enum as an int. gcc checks the rest.
add_compile_options($<$<C_COMPILER_ID:Clang>:-Wno-sign-conversion>)
# The format's lengths have 64 bits. Those of mapped ranges are checked once, as they are mapped.
if(CMAKE_SIZEOF_VOID_P EQUAL 4)
  add_compile_options(-Wno-conversion -Wno-psabi)
endif()
if(WIN32)
  add_compile_options(-Wno-float-conversion) # in MinGW's isnan and its kin
  add_compile_options($<$<BOOL:${MSVC}>:-Wno-sign-compare>) # every enum is signed there
endif()
if(WAKELOG_WERROR)
  add_compile_options(-Werror)
endif()
# A parent project that names no build type still gets a fast library.
add_compile_options($<$<CONFIG:>:-O2>)

set(sanitizer_flags "")
if(WAKELOG_SANITIZE)
  set(sanitizer_flags -fsanitize=${WAKELOG_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_compile_options(${sanitizer_flags})
  add_link_options(${sanitizer_flags})
endif()
if(WAKELOG_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()

add_library(wakelog_internal INTERFACE)
target_include_directories(wakelog_internal INTERFACE include . ${generated})
target_compile_definitions(wakelog_internal INTERFACE _GNU_SOURCE _FILE_OFFSET_BITS=64
                                                      WAKELOG_VERSION="${PROJECT_VERSION}")

# Sets VARIABLE to the C files in these folders and below.
function(wakelog_sources variable)
  list(TRANSFORM ARGN APPEND "/*.c")
  file(GLOB_RECURSE found CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${ARGN})
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

# Sets VARIABLE to the names, without folder or suffix, of the files that match a pattern.
function(wakelog_names variable pattern)
  file(GLOB names CONFIGURE_DEPENDS ${pattern})
  list(TRANSFORM names REPLACE "^.*/([^/]*)\\.[^./]*$" "\\1")
  set(${variable} ${names} PARENT_SCOPE)
endfunction()
