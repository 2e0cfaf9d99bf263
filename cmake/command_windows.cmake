# The libraries and the parts of wakelog.exe.
if(NOT windows_libraries_found)
  message(FATAL_ERROR ${windows_libraries_help})
endif()

set(linux_commands ${commands})
list(REMOVE_ITEM linux_commands export list ps save set show why)
foreach(name ${linux_commands})
  wakelog_leave_out(${name} "it needs Linux")
endforeach()

# Of these folders it has only what reads saved files.
set(readers ${tool_sources})
list(FILTER readers INCLUDE REGEX
     "^tool/(unwind/stacks|sources/kernel/(control_file|dmesg|kmsg|printed_lines|saved_log))")
list(FILTER tool_sources EXCLUDE REGEX
     "/linux/|^tool/(collector|recorder|unwind|sources/(core|elf|kernel))/")
list(APPEND tool_sources ${readers})

foreach(header poll.h search.h sys/mman.h sys/random.h sys/resource.h)
  file(GENERATE OUTPUT ${generated}/shim/${header} CONTENT "/* See tool/shim/shim.h. */\n")
endforeach()

add_library(wakelog_shim INTERFACE)
target_compile_options(wakelog_shim INTERFACE "SHELL:-include tool/shim/shim.h")
target_include_directories(wakelog_shim INTERFACE tool/shim ${generated}/shim)
target_include_directories(wakelog_shim SYSTEM INTERFACE ${windows_include_folders})
target_link_libraries(wakelog_shim INTERFACE ${windows_libraries} ntdll pthread)
target_link_options(wakelog_shim INTERFACE -municode -static LINKER:--stack,8388608)
set(tool_libraries wakelog_shim)

# Windows looks for DLLs beside the program, so they go wherever it does.
function(wakelog_bring_dlls program)
  list(REMOVE_DUPLICATES windows_dll_folders)
  set(script ${PROJECT_SOURCE_DIR}/cmake/copy_dlls.cmake)
  add_custom_command(TARGET ${program} POST_BUILD VERBATIM
    COMMAND ${CMAKE_COMMAND} -Dprogram=$<TARGET_FILE:${program}> "-Dfolders=${windows_dll_folders}"
            -Ddestination=$<TARGET_FILE_DIR:${program}> -Dobjdump=${CMAKE_OBJDUMP} -P ${script})
  if(WAKELOG_INSTALL)
    include(GNUInstallDirs)
    install(CODE "set(program \"$<TARGET_FILE:${program}>\")
                  set(objdump \"${CMAKE_OBJDUMP}\")
                  set(folders \"${windows_dll_folders}\")
                  get_filename_component(destination \"${CMAKE_INSTALL_BINDIR}\" ABSOLUTE
                                         BASE_DIR \"\${CMAKE_INSTALL_PREFIX}\")
                  include(\"${script}\")")
  endif()
endfunction()
