# Man pages and shell completion. Both come from the commands' tables, by running what was built.
set(manuals ${PROJECT_BINARY_DIR}/manuals)
set(manual_files "")
file(MAKE_DIRECTORY ${manuals})

macro(wakelog_completion shell name folder)
  add_custom_command(OUTPUT ${manuals}/${name} DEPENDS wakelog_command VERBATIM
                     COMMAND wakelog_command completion ${shell} > ${manuals}/${name})
  install(FILES ${manuals}/${name} DESTINATION ${folder})
  list(APPEND manual_files ${manuals}/${name})
endmacro()

macro(wakelog_man_page name section source)
  add_custom_command(OUTPUT ${manuals}/${name}.${section} DEPENDS ${source} VERBATIM
                     COMMAND ${WAKELOG_SCDOC} < ${source} > ${manuals}/${name}.${section})
  install(FILES ${manuals}/${name}.${section} DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section})
  list(APPEND manual_files ${manuals}/${name}.${section})
endmacro()

macro(wakelog_command_page name)
  add_custom_command(OUTPUT ${manuals}/${name}.scd DEPENDS wakelog_describe VERBATIM
                     COMMAND wakelog_describe ${ARGN} > ${manuals}/${name}.scd)
  wakelog_man_page(${name} 1 ${manuals}/${name}.scd)
endmacro()

set(WAKELOG_ZSH_DIR ${CMAKE_INSTALL_DATADIR}/zsh/site-functions
    CACHE STRING "Folder of zsh's completion functions, under the prefix")
wakelog_completion(bash wakelog ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
wakelog_completion(zsh _wakelog ${WAKELOG_ZSH_DIR})

find_program(WAKELOG_SCDOC scdoc)
if(WAKELOG_SCDOC)
  add_executable(wakelog_describe man/describe.c)
  target_link_libraries(wakelog_describe PRIVATE wakelog_tool)
  wakelog_command_page(wakelog)
  foreach(command ${commands})
    wakelog_command_page(wakelog-${command} ${command})
  endforeach()
  wakelog_man_page(wakelog 3 ${PROJECT_SOURCE_DIR}/man/wakelog.3.scd)
  wakelog_man_page(wakelog-rules 7 ${PROJECT_SOURCE_DIR}/man/wakelog-rules.7.scd)
  file(WRITE ${generated}/logset.1 ".so man1/wakelog-logset.1\n")
  install(FILES ${generated}/logset.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
else()
  message(STATUS "Building without man pages, which need scdoc")
endif()

add_custom_target(wakelog_manuals ALL DEPENDS ${manual_files})
