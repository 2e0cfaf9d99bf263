# The wakelog command. All of it but main() is the library wakelog_tool, which the tests link too.
wakelog_sources(tool_sources tool)
list(REMOVE_ITEM tool_sources tool/cli/main.c)
file(GLOB commands CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/tool/commands tool/commands/*)
set(absent_commands "")

# Drops a command with its folder. Whoever types its name is told the `remedy`.
macro(wakelog_leave_out name remedy)
  list(FILTER tool_sources EXCLUDE REGEX "^tool/commands/${name}/")
  list(REMOVE_ITEM commands ${name})
  string(APPEND absent_commands "{\"${name}\", \"${remedy}\"},\n")
endmacro()

include(cmake/command_${system}.cmake) # narrows those, and sets tool_libraries

# Writes HEADER with ENTRY(name) for each name.
function(wakelog_list header)
  list(TRANSFORM ARGN REPLACE "(.+)" "ENTRY(\\1)\n")
  list(JOIN ARGN "" text)
  file(GENERATE OUTPUT ${generated}/${header} CONTENT "${text}")
endfunction()

set(kinds ${tool_sources})
list(FILTER kinds INCLUDE REGEX "^tool/sources/.*_kind\\.c$")
list(TRANSFORM kinds REPLACE "^.*/(.*)\\.c$" "\\1")
wakelog_list(kinds.inc ${kinds})
wakelog_list(commands.inc ${commands})
file(GENERATE OUTPUT ${generated}/absent_commands.inc CONTENT "${absent_commands}")

add_library(wakelog_tool STATIC ${tool_sources} $<TARGET_OBJECTS:wakelog_common>)
target_link_libraries(wakelog_tool PUBLIC wakelog_internal ${tool_libraries})

add_executable(wakelog_command tool/cli/main.c)
target_link_libraries(wakelog_command PRIVATE wakelog_tool)
set_target_properties(wakelog_command PROPERTIES OUTPUT_NAME wakelog EXPORT_NAME command)
add_executable(wakelog::command ALIAS wakelog_command)
if(WIN32)
  wakelog_bring_dlls(wakelog_command)
endif()
