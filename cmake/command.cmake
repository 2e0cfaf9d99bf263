# The wakelog command. All of it but main() is the library wakelog_tool, which the tests link too.
find_package(PkgConfig)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(WAKELOG_TOOL IMPORTED_TARGET libarchive libelf libdw libzstd zlib)
endif()
find_library(WAKELOG_IBERTY iberty) # demangles C++ and Rust
if(NOT WAKELOG_TOOL_FOUND OR NOT WAKELOG_IBERTY)
  message(FATAL_ERROR "The wakelog command needs pkg-config, libarchive, libelf, libdw, libiberty, "
                      "libzstd and zlib. Run scripts/install-deps, or choose the library alone: "
                      "-DWAKELOG_COMMAND=OFF.")
endif()

wakelog_sources(tool_sources tool)
list(REMOVE_ITEM tool_sources tool/cli/main.c)
list(FILTER tool_sources EXCLUDE REGEX "/windows/|^tool/shim/")
wakelog_names(kinds tool/sources/*/*_kind.c)
file(GLOB commands CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/tool/commands tool/commands/*)
find_package(Threads REQUIRED)
set(tool_libraries PkgConfig::WAKELOG_TOOL ${WAKELOG_IBERTY} Threads::Threads)
set(absent_commands "")

# A command that needs a library of its own is left out, with its folder, where that is missing.
macro(wakelog_optional_command name wanted module library)
  if(${wanted})
    pkg_check_modules(WAKELOG_${module} IMPORTED_TARGET ${module})
  endif()
  if(${wanted} AND WAKELOG_${module}_FOUND)
    list(APPEND tool_libraries PkgConfig::WAKELOG_${module})
  else()
    message(STATUS "Building without 'wakelog ${name}', which needs ${library}")
    list(FILTER tool_sources EXCLUDE REGEX "^tool/commands/${name}/")
    list(REMOVE_ITEM commands ${name})
    string(APPEND absent_commands "{\"${name}\", \"${library}\"},\n")
  endif()
endmacro()

# Writes HEADER with ENTRY(name) for each name.
function(wakelog_list header)
  list(TRANSFORM ARGN REPLACE "(.+)" "ENTRY(\\1)\n")
  list(JOIN ARGN "" text)
  file(GENERATE OUTPUT ${generated}/${header} CONTENT "${text}")
endfunction()

wakelog_optional_command(top WAKELOG_TOP ncursesw ncursesw)
wakelog_optional_command(mount WAKELOG_MOUNT fuse3 libfuse3)
wakelog_list(kinds.inc ${kinds})
wakelog_list(commands.inc ${commands})
file(GENERATE OUTPUT ${generated}/absent_commands.inc CONTENT "${absent_commands}")

add_library(wakelog_tool STATIC ${tool_sources} $<TARGET_OBJECTS:wakelog_common>)
target_link_libraries(wakelog_tool PUBLIC wakelog_internal ${tool_libraries})

add_executable(wakelog_command tool/cli/main.c)
target_link_libraries(wakelog_command PRIVATE wakelog_tool)
set_target_properties(wakelog_command PROPERTIES OUTPUT_NAME wakelog EXPORT_NAME command)
add_executable(wakelog::command ALIAS wakelog_command)
file(CREATE_LINK wakelog ${PROJECT_BINARY_DIR}/logset SYMBOLIC)
